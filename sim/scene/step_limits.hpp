// The length of a time step, on the host. kernels/time_step.cuh does the same on the device, and
// explains the limits.
#pragma once

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// In a leapfrog step, nothing moves further than this many smoothing lengths.
constexpr double kLongestMove = 0.36;

// How much faster than in still water a signal passes this particle.
float extra_speed(const Model& model, const Particle& particle);

// The same beside the fastest moving obstacle.
double extra_speed_of_walls(const Model& model, double time);

// The same beside the fastest point of a rigid body.
double extra_speed_of_bodies(const Model& model, std::span<const BodyState> poses);

// The largest of all three.
double largest_extra_speed(const Model& model, const State& state);

float next_time_step(const Model& model, double extra_speed, double acceleration,
                     double density_rate);

// The longest step in which water of this speed finds all of its neighbours.
double longest_step_at(const Model& model, double extra_speed);

// The state's own time step, or a shorter one if that is too long for the model. The state may come
// from a run with other physics, such as a lower viscosity.
float allowed_step(const Model& model, const State& state);

}  // namespace spillway
