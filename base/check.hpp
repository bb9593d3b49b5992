#pragma once

#include <algorithm>
#include <span>
#include <string>

namespace spillway {

struct Check {
  std::string name;
  double error = 0;
  double tolerance = 0;

  // This way round, NaN fails.
  [[nodiscard]] bool passed() const { return error <= tolerance; }
};

// No checks is no pass.
inline bool all_passed(std::span<const Check> checks) {
  return !checks.empty() && std::ranges::all_of(checks, &Check::passed);
}

}  // namespace spillway
