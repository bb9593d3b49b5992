// Moving walls. The host tabulates their motion a few hundred steps ahead, and the kernels look up
// their own time in that table, so the host still need not follow each step.
//
// All is worked out in the tank's frame. A rocking tank's walls then stay put, and the water feels
// gravity turn instead, with the forces that any turning frame has.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

// `pick` takes one vector from a Moment.
template <class Pick>
__device__ float3 at_time(const Script& script, double time, Pick pick) {
  const double place = time * script.moments_per_second;
  const double whole = floor(place);
  const int k = min(max(static_cast<int>(whole - script.table->first), 0), kScriptLength - 2);
  const float3 before = pick(script.table->moments[k]);
  return before + static_cast<float>(place - whole) * (pick(script.table->moments[k + 1]) - before);
}

__device__ inline float3 mover_offset(const World& world, int mover, double time) {
  if (mover < 0) return {};
  return at_time(world.script, time, [&](const Moment& m) { return m.movers[mover].offset; });
}

__device__ inline float3 tank_spin(const World& world) {
  return at_time(world.script, world.clock->time, [](const Moment& m) { return m.spin; });
}

// On a kilogram at rest at p: gravity, and in a moving tank the Euler and centrifugal forces.
__device__ inline float3 body_force(const World& world, float3 p) {
  if constexpr (!kMovingTank) return world.physics.gravity;
  const double now = world.clock->time;
  const float3 gravity = at_time(world.script, now, [](const Moment& m) { return m.gravity; });
  const float3 spin_rate = at_time(world.script, now, [](const Moment& m) { return m.spin_rate; });
  const float3 spin = tank_spin(world);
  const float3 arm = p - world.script.pivot;
  return gravity - cross(spin_rate, arm) - cross(spin, cross(spin, arm));
}

// Puts those, and the Coriolis force, in the place of plain gravity.
__device__ inline void add_frame_forces(const World& world, const Particle& self, float4& rates) {
  const float3 coriolis = -2.0F * cross(tank_spin(world), self.velocity);
  const float3 frame = body_force(world, self.position) + coriolis - world.physics.gravity;
  rates = with_w(xyz(rates) + frame, rates.w);
}

}  // namespace spillway::kernels
