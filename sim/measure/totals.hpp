// Sums over all the water. They change slowly and smoothly however chaotic the particles are.
#pragma once

#include <cstdint>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

struct Totals {
  std::int64_t particles = 0;    // not removed
  std::int64_t trespassers = 0;  // in a wall or an obstacle, or beyond one that it cannot go around
  double mass = 0;
  double energy = 0;            // kinetic, elastic, and potential above the tank's lowest corner
  glm::dvec3 centre_of_mass{};  // in the scene's coordinates
  double top_speed = 0;
};

Totals totals_of(const Model& model, const State& state);

// Unset, unless the water has gained energy that no motion supplied.
std::optional<std::string> energy_warning(const Model& model, const Totals& start,
                                          const Totals& end);

}  // namespace spillway
