// Sums over all the water. They change slowly and smoothly however chaotic the particles are.
#pragma once

#include <cstdint>

#include "sim/solver.hpp"

namespace spillway {

// Of the water and the free bodies, in joules; in 2D, for each metre of depth.
struct Energies {
  double kinetic = 0;
  double potential = 0;  // above the tank's lowest corner
  double elastic = 0;

  [[nodiscard]] double total() const { return kinetic + potential + elastic; }
};

Energies energies_of(const Model& model, std::span<const Particle> particles,
                     std::span<const BodyState> bodies);

struct Totals {
  std::int64_t particles = 0;    // not removed
  std::int64_t trespassers = 0;  // in a wall or an obstacle, or beyond one that it cannot go around
  double mass = 0;
  double energy = 0;            // Energies::total()
  glm::dvec3 centre_of_mass{};  // in the scene's coordinates
  double top_speed = 0;
};

Totals totals_of(const Model& model, const State& state);
// The same for a state that has only the particles from `first_id` on.
Totals totals_of_part(const Model& model, const State& state, std::int64_t first_id);
// Of the solver's present state, on all of its ranks.
Totals totals_in(Solver& solver);

// Unset, unless the water has gained energy that no motion supplied.
std::optional<std::string> energy_warning(const Model& model, const Totals& start,
                                          const Totals& end);

}  // namespace spillway
