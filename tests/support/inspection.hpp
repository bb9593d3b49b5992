// Finding things in what `inspect --json` prints.
#pragma once

#include <stdexcept>

#include "base/text.hpp"
#include "tests/support/command.hpp"

namespace spillway::test {

// The first kernel that has `name` in its own.
inline Json kernel_in(const Json& report, const std::string& name) {
  for (const Json& kernel : report["kernels"]) {
    if (has(kernel["name"].get<std::string>(), name)) return kernel;
  }
  throw std::runtime_error("no " + name + " in " + report.dump());
}

// Null if there is none of that kind.
inline Json advice_of(const Json& kernel, const std::string& kind) {
  for (const Json& advice : kernel["advice"]) {
    if (advice["kind"] == kind) return advice;
  }
  return {};
}

inline Json kinds_of_advice(const Json& kernel) {
  Json kinds = Json::array();
  for (const Json& advice : kernel["advice"]) kinds.push_back(advice["kind"]);
  return kinds;
}

}  // namespace spillway::test
