// Ways to break the kernels. Each is text to find in a file, and text to put in its place.
#pragma once

#include "tests/support/command.hpp"

namespace spillway::test {

struct Edit {
  const char* file;
  const char* from;
  const char* to;

  void make_in(const std::filesystem::path& folder) const { edit(folder / file, from, to); }
  void undo_in(const std::filesystem::path& folder) const { edit(folder / file, to, from); }
};

constexpr const char* kContinuity = "divergence += pair.weight * v_dot_r;";
constexpr const char* kWriteRates = "world.spare.rates[index] = found;";

constexpr Edit kHarmless = {"pair.cuh", "one_minus_q * one_minus_q * one_minus_q;",
                            "one_minus_q * (one_minus_q * one_minus_q);"};
constexpr Edit kWrongSign = {"pair.cuh", kContinuity, "divergence -= pair.weight * v_dot_r;"};
constexpr Edit kTypo = {"pair.cuh", kContinuity, "divergence += pair.weight * v_dot_rr;"};
constexpr Edit kFarOutOfBounds = {"pair.cuh", kWriteRates,
                                  "world.spare.rates[index + 2'000'000'000L] = found;"};
// The results stay right, and the hardware would see nothing.
constexpr Edit kJustOutOfBounds = {
    "pair.cuh", kWriteRates,
    "world.spare.rates[world.fluid_count] = world.spare.rates[index] = found;"};

}  // namespace spillway::test
