// A bug that the virtual GPU found. It is plain data, and it is in this layer because a Failure
// carries it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace spillway::vgpu {

struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

enum class FindingKind : std::uint8_t {
  kRace,
  kOutOfBounds,
  kMisaligned,
  kUninitialised,
  kDivergentBarrier,
  kDeadlock,
  kReadBeforeSync,
  kAssertion,
};
constexpr std::array<std::string_view, 8> kFindingNames = {
    "race",     "out_of_bounds",    "misaligned", "uninitialised", "divergent_barrier",
    "deadlock", "read_before_sync", "assertion"};

struct Finding {
  FindingKind kind = FindingKind::kRace;
  SourceLine place;
  std::string message;  // what happened, and what to do about it
  // The earlier access of a race, or the other barrier. Else its line is zero.
  SourceLine other = {};
};

}  // namespace spillway::vgpu
