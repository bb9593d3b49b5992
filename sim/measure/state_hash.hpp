// FNV-1a over the bits of every position, velocity and density: equal hashes mean equal runs.
#pragma once

#include "sim/solver.hpp"

namespace spillway {

constexpr std::uint64_t kEmptyHash = 0xcbf29ce484222325U;

// These two go on from `hash`.
std::uint64_t hash_of(std::span<const Particle> particles, std::uint64_t hash);
std::uint64_t hash_of(std::span<const BodyState> bodies, std::uint64_t hash);

// Of the particles and then the bodies, on all ranks.
std::uint64_t state_hash_in(Solver& solver);

}  // namespace spillway
