// Between two steps: the length of the next step, and whether the neighbour lists must be built
// again. Both follow from a few maxima over all particles.
#pragma once

#include "particle.cuh"
#include "skin.cuh"

namespace spillway::kernels {

// Called by many threads at once.
__device__ inline void take_maxima(Extremes& extremes, const Extremes& by) {
  atomicMax(&extremes.speed, by.speed);
  atomicMax(&extremes.acceleration, by.acceleration);
  atomicMax(&extremes.displacement, by.displacement);
  if constexpr (kLeapfrog) atomicMax(&extremes.density_rate, by.density_rate);
}

__device__ inline Extremes extremes_of(const World& world, const Particle& particle, float4 rates,
                                       float4 at_build) {
  if (is_removed(particle.position)) return {};
  float speed_squared = length_squared(particle.velocity);
  if constexpr (kLeapfrog) {
    // The leapfrog runs close to its limit, so it matters that sound is faster in compressed water.
    // There the sound speed is c (1 + e)^3, and its rise counts like a speed of the particle.
    const float e = fmaxf(particle.density_offset / world.physics.rest_density, 0.0F);
    const float rise = world.sound_speed * e * (3 + e * (3 + e));
    speed_squared = fmaxf(speed_squared, rise * rise);
  }
  return {__float_as_uint(speed_squared), __float_as_uint(length_squared(xyz(rates))),
          __float_as_uint(margin_used(world, particle, at_build)),
          __float_as_uint(rates.w * rates.w)};
}

// The time step limits (CFL): in one step, neither sound nor the largest acceleration may move
// anything much further than h times the Courant number. physics.signal_speed is the sound speed,
// or more where viscosity, diffusion or shifting needs shorter steps.
__device__ inline float next_time_step(const Physics& physics, float speed,
                                       const Extremes& extremes) {
  const float h = physics.smoothing_length;
  const float acceleration = sqrtf(__uint_as_float(extremes.acceleration));
  const float by_sound = h / (physics.signal_speed + speed);
  const float by_acceleration = sqrtf(h / acceleration);
  if constexpr (!kLeapfrog) return physics.courant * fminf(by_sound, by_acceleration);
  // Where particles crowd together, as in a corner, sound waves are faster than the first limit
  // assumes, and begin to grow. The second limit is strict, so that it then shortens the step at
  // once.
  const float by_courant = physics.courant * fminf(by_sound, 0.125F * by_acceleration);
  // In a hard collision the acceleration passes through zero just when the density changes fastest.
  // The step must stay short then too, so it may change no density by more than 2%.
  const float by_density =
      0.02F * physics.rest_density / sqrtf(__uint_as_float(extremes.density_rate));
  // This limit keeps every neighbour of the midstep within the thickest skin.
  const float by_motion = kLongestMove * h / speed;
  return fminf(by_courant, fminf(by_density, by_motion));
}

// The largest of vector(k) over the moving obstacles k.
template <class Vector>
__device__ float longest_of_movers(const World& world, Vector vector) {
  float longest = 0.0F;
  for (int k = 0; kBodies && k < world.tank.mover_count; ++k)
    longest = fmaxf(longest, sqrtf(length_squared(vector(k))));
  return longest;
}

__device__ inline float longest_wall_move(const World& world, double from, float seconds) {
  return longest_of_movers(world, [&](int k) {
    return mover_offset(world, k, from + seconds) - mover_offset(world, k, from);
  });
}

// Called by one thread, after every particle has moved.
__device__ inline void end_step(const World& world, Clock& clock) {
  if (clock.diverged != 0) {
    clock.halt = Halt::kDiverged;
    return;
  }
  if (clock.lists_stale != 0) {
    clock.list_builds += 1;
    clock.build_time = clock.time;
    clock.wall_displacement = 0.0F;
    clock.fluid_capacity_needed = 0;
    if constexpr (kRigidBodies) remember_bodies_at_build(world);
  }
  clock.wall_displacement += longest_wall_move(world, clock.time, clock.dt);
  if constexpr (kRigidBodies) {
    clock.wall_displacement += clock.dt * fmaxf(top_speed_of_bodies(world, start_state),
                                                top_speed_of_bodies(world, end_state));
  }
  clock.time += clock.dt;
  clock.step += 1;
  if (clock.time >= clock.stop_time) clock.halt = Halt::kArrived;

  float speed = sqrtf(__uint_as_float(clock.extremes.speed));
  if constexpr (kLeapfrog) {  // a wall can throw water ahead at twice its own speed
    const auto velocity = [&](int k) { return mover_velocity(world, k, clock.time); };
    speed = fmaxf(speed, 2.0F * longest_of_movers(world, velocity));
  }
  const float of_bodies = top_speed_of_bodies(world, start_state);
  if constexpr (kRigidBodies) speed = fmaxf(speed, 2.0F * of_bodies);
  clock.previous_dt = clock.dt;
  clock.dt = next_time_step(world.physics, speed, clock.extremes);

  if (world.lists.thickest_skin > 0.0F) {
    float of_walls = clock.wall_displacement +
                     (kLeapfrog ? longest_wall_move(world, clock.time, 0.5F * clock.dt) : 0.0F);
    if constexpr (kRigidBodies) of_walls += 0.5F * clock.dt * of_bodies;
    const float used = fmaxf(sqrtf(__uint_as_float(clock.extremes.displacement)),
                             of_walls / largest_margin(clock));
    clock.lists_stale = used > 0.998F ? 1 : 0;  // a little under 1, for the rounding of distances
    if (clock.lists_stale != 0) plan_lists(world, clock, speed);
  } else {
    clock.skin = 0.501F * speed * clock.dt;  // how far the midstep can be from the grid's sort
  }
  clock.extremes = {};
}

}  // namespace spillway::kernels
