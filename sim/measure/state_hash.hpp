// FNV-1a over the bits of every position, velocity and density: equal hashes mean equal runs.
#pragma once

#include "sim/measure/totals.hpp"

namespace spillway {

constexpr std::uint64_t kEmptyHash = 0xcbf29ce484222325U;

// These two go on from `hash`.
std::uint64_t hash_of(std::span<const Particle> particles, std::uint64_t hash);
std::uint64_t hash_of(std::span<const BodyState> bodies, std::uint64_t hash);

struct TotalsAndHash {
  Totals totals;
  std::uint64_t hash = 0;  // of the particles and then the bodies
};

// Of all ranks. Fetching a large state is slow, so this finds both from one copy.
TotalsAndHash totals_and_hash_in(Solver& solver);

}  // namespace spillway
