// A test that runs on each back end, and with each search on the GPU and on the virtual GPU.
// solver_test.cpp lists them.
#pragma once

#include "tests/support/support.hpp"

// SPILLWAY_TEST_LONG=1 runs such a test too.
#define SKIP_ON_VIRTUAL_GPU()                                                 \
  if (is_virtual() && !is_set("SPILLWAY_TEST_LONG")) {                        \
    GTEST_SKIP() << "its thousands of steps take minutes on the virtual GPU"; \
  }

namespace spillway::test {

struct Subject {
  const char* name;
  Backend backend;
  Settings settings = {};
};

class EveryBackend : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override {
    if (GetParam().backend != Backend::kGpu) return;
    NEED_GPU();
  }
  static bool is_virtual() { return GetParam().backend == Backend::kVirtual; }
  static bool is_slow() { return is_virtual() || GetParam().backend == Backend::kReference; }
  static std::unique_ptr<Solver> solver_for(const Model& model) {
    return make_solver(model, GetParam().backend, GetParam().settings);
  }
};

}  // namespace spillway::test
