// One result of a validation: a measured error, and the largest error that is allowed.
#pragma once

#include <algorithm>
#include <span>
#include <string>

namespace spillway {

struct Check {
  std::string name;
  double error = 0;
  double tolerance = 0;

  // The comparison is written so that an error of NaN fails.
  [[nodiscard]] bool passed() const { return error <= tolerance; }
};

// An empty list of checks does not pass.
inline bool all_passed(std::span<const Check> checks) {
  return !checks.empty() && std::ranges::all_of(checks, &Check::passed);
}

}  // namespace spillway
