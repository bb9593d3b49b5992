// What a picture shows of each particle, and that picture for a state on the host.
#pragma once

#include <glm/vec4.hpp>

#include "kernels/picture.h"
#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// Block, warp and SM are those that compute the particle's forces; memory is its index in the
// arrays. Foam runs from 0 to 1.
using kernels::Paint;

// A removed particle's x in a picture.
constexpr float kOutOfSight = kernels::kFarAway;

// Water is all foam where it is this fast and is thrown about this hard. It is only a look.
struct FoamScale {
  double speed;
  double acceleration;
};
FoamScale foam_scale(const Model& model);

// One (x, y, z, value) for each particle, in the state's order. Only a launch has blocks, warps,
// SMs and an order in memory: see gpu::paint_as_planned().
void paint_state(const Model& model, const State& state, Paint paint, std::vector<glm::vec4>& out);

// In the order of wall_positions(), each carried along by its mover.
std::vector<glm::vec3> wall_positions_at(const Model& model, double time);
// The same, with the rigid bodies where the state has them.
std::vector<glm::vec3> wall_positions_in(const Model& model, const State& state);

}  // namespace spillway
