// What the tests share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "base/check.hpp"
#include "sim/solver.hpp"

// Skips visibly, or fails where the named environment variable is 1.
#define SPILLWAY_NEED(available, variable, why)                            \
  if (!(available)) {                                                      \
    if (::spillway::test::is_set(variable)) FAIL() << variable "=1: " why; \
    GTEST_SKIP() << (why);                                                 \
  }
#define NEED_GPU()                                                          \
  SPILLWAY_NEED(::spillway::default_backend() == ::spillway::Backend::kGpu, \
                "SPILLWAY_REQUIRE_GPU", "no usable GPU")

namespace spillway::test {

bool is_set(const char* variable);

// A built-in scene, rescaled if `particles` is given.
Scene scene_of(const std::string& name, std::int64_t particles = 0);
Model model_of(const std::string& name, std::int64_t particles = 0);
Model with_classic(const std::string& name, std::int64_t particles);
Model with_adams_bashforth(const std::string& name);

// Disordered flow that reaches every wall: the initial state, shaken and thrown about.
State stirred_state(const Model& model);

// The failure that the action throws; fails the test if it throws none.
Failure failure_of(const std::function<void()>& action);

testing::AssertionResult succeeded(const Status& status);
testing::AssertionResult passed(std::span<const Check> checks);
testing::AssertionResult contains(const std::string& text, const std::string& part);

}  // namespace spillway::test
