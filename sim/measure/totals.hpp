// Sums over all the water. They change slowly and smoothly however chaotic the particles are.
#pragma once

#include <cstdint>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

struct Totals {
  std::int64_t particles = 0;    // not removed
  std::int64_t trespassers = 0;  // in a wall or an obstacle, or on its far side
  double mass = 0;
  double energy = 0;            // kinetic, elastic, and potential above the tank's lowest corner
  glm::dvec3 centre_of_mass{};  // in the scene's coordinates
  double top_speed = 0;
};

Totals totals_of(const Model& model, const State& state);

}  // namespace spillway
