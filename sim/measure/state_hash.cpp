#include "sim/measure/state_hash.hpp"

#include <bit>

#include "sim/rank_control.hpp"

namespace spillway {
namespace {

void add_to_hash(std::uint64_t& hash, glm::vec3 position, float more, glm::vec3 velocity) {
  for (const float value :
       {position.x, position.y, position.z, more, velocity.x, velocity.y, velocity.z})
    hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3U;
}

}  // namespace

std::uint64_t hash_of(std::span<const Particle> particles, std::uint64_t hash) {
  for (const Particle& p : particles) add_to_hash(hash, p.position, p.density_offset, p.velocity);
  return hash;
}

std::uint64_t hash_of(std::span<const BodyState> bodies, std::uint64_t hash) {
  for (const BodyState& body : bodies)
    add_to_hash(hash, body.position, body.orientation.w, body.velocity);
  return hash;
}

TotalsAndHash totals_and_hash_in(Solver& solver) {
  if (auto* ranks = solver.rank_control()) return ranks->totals_and_hash();
  const State state = solver.state();
  return {totals_of(solver.model(), state),
          hash_of(state.bodies, hash_of(state.particles, kEmptyHash))};
}

}  // namespace spillway
