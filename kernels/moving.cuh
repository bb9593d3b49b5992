// Moving walls. The host tabulates their motion a few hundred steps ahead, and the kernels look up
// their own time in that table, so the host still need not follow each step.
//
// Everything is computed in the tank's frame of reference. The walls of a moving tank are then at
// rest. Gravity turns instead, and the water gets the fictitious forces of a rotating frame.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

// Interpolates linearly between two samples. value_of(k) is a vector of sample k.
template <class ValueOf>
__device__ float3 interpolated(const SampledMotion& motion, double time, ValueOf value_of) {
  const double place = time * motion.samples_per_second;
  const double whole = floor(place);
  const int k = min(max(static_cast<int>(whole - motion.table->first), 0), kMotionSamples - 2);
  const float3 before = value_of(k);
  return before + static_cast<float>(place - whole) * (value_of(k + 1) - before);
}

// `pick` takes one vector from a MotionSample.
template <class Pick>
__device__ float3 at_time(const SampledMotion& motion, double time, Pick pick) {
  return interpolated(motion, time, [&](int k) { return pick(motion.table->samples[k]); });
}

__device__ inline float3 mover_offset(const World& world, int mover, double time) {
  if (mover < 0) return {};
  return at_time(world.motion, time, [&](const MotionSample& m) { return m.movers[mover].offset; });
}

__device__ inline float3 mover_velocity(const World& world, int mover, double time) {
  return at_time(world.motion, time,
                 [&](const MotionSample& m) { return m.movers[mover].velocity; });
}

__device__ inline float3 tank_angular_velocity(const World& world, double time) {
  return at_time(world.motion, time, [](const MotionSample& m) { return m.angular_velocity; });
}

// The force on a kilogram at rest at p. It is gravity, and in a moving tank also the Euler force
// and the centrifugal force.
__device__ inline float3 body_force(const World& world, double now, float3 p) {
  if constexpr (!kMovingTank) return world.physics.gravity;
  const float3 gravity =
      at_time(world.motion, now, [](const MotionSample& m) { return m.gravity; });
  const float3 angular_acceleration =
      at_time(world.motion, now, [](const MotionSample& m) { return m.angular_acceleration; });
  const float3 angular_velocity = tank_angular_velocity(world, now);
  const float3 arm = p - world.motion.pivot;
  return gravity - cross(angular_acceleration, arm) -
         cross(angular_velocity, cross(angular_velocity, arm));
}

// The density gradient of water at rest, rho_0 g / c^2, where g is the body force at p.
__device__ inline float3 still_water_gradient_at(const World& world, float3 p) {
  const Physics& physics = world.physics;
  // The stiffness is B = rho_0 c^2 / 7.
  const float inverse_c_squared = physics.rest_density / (7.0F * physics.stiffness);
  return (physics.rest_density * inverse_c_squared) *
         times(physics.non_periodic, body_force(world, world.clock->time, p));
}

// Replaces plain gravity in `rates` by the body force and the Coriolis force.
__device__ inline void add_tank_motion(const World& world, double now, float3 position,
                                       float3 velocity, float4& rates) {
  const float3 coriolis = -2.0F * cross(tank_angular_velocity(world, now), velocity);
  const float3 frame = body_force(world, now, position) + coriolis - world.physics.gravity;
  rates = with_w(xyz(rates) + frame, rates.w);
}

}  // namespace spillway::kernels
