// Moving one particle through one step, as in kernels/motion.cuh, which explains it.
#pragma once

#include "sim/cpu/pair_loops.hpp"
#include "sim/scene/walls.hpp"
#include "sim/state.hpp"

namespace spillway::cpu {

struct Step {
  float dt = 0;
  float extrapolation_factor = 0;
  MotionSample start;
  MotionSample end;
  float density_dt = dt;              // the leapfrog takes the density from one midstep to the next
  std::vector<BodyState> poses = {};  // of the rigid bodies, at the end
};

enum class Fate : std::uint8_t { kMoved, kBlocked, kDiverged };

Fate move(const Model& model, const Step& step, const Rates& rates, Particle& particle);

// Walls and boxes at rest, grown by `margin`.
bool touches_solid(const Model& model, glm::dvec3 p, double margin = 0);
bool is_over_the_wall(const Model& model, glm::dvec3 p);

}  // namespace spillway::cpu
