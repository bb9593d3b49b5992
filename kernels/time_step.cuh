// Between two steps: the length of the next step, and whether the neighbour lists must be built
// again. Both follow from a few maxima over all particles.
#pragma once

#include "images.cuh"
#include "particle.cuh"

namespace spillway::kernels {

// Called by many threads at once.
__device__ inline void take_maxima(Extremes& extremes, const Extremes& by) {
  atomicMax(&extremes.speed, by.speed);
  atomicMax(&extremes.acceleration, by.acceleration);
  atomicMax(&extremes.displacement, by.displacement);
}

__device__ inline Extremes extremes_of(const World& world, const Particle& particle, float4 rates,
                                       float3 position_at_build) {
  if (is_removed(particle.position)) return {};
  const float3 moved = nearest_image(world.physics, particle.position - position_at_build);
  float speed_squared = length_squared(particle.velocity);
  float displacement_squared = length_squared(moved);
  if constexpr (kLeapfrog) {
    // The leapfrog runs close to its limit, so it matters that sound is faster in compressed water.
    // There the sound speed is c (1 + e)^3, and its rise counts like a speed of the particle.
    const float e = fmaxf(particle.density_offset / world.physics.rest_density, 0.0F);
    const float rise = world.sound_speed * e * (3 + e * (3 + e));
    speed_squared = fmaxf(speed_squared, rise * rise);
    // The lists must also last until the next midstep.
    const float3 at_midstep = moved + (0.5F * world.longest_step) * particle.velocity;
    displacement_squared = fmaxf(displacement_squared, length_squared(at_midstep));
  }
  return {__float_as_uint(speed_squared), __float_as_uint(length_squared(xyz(rates))),
          __float_as_uint(displacement_squared)};
}

// The time step limits (CFL): in one step, neither sound nor the largest acceleration may move
// anything much further than h times the Courant number. physics.signal_speed is the sound speed,
// or more where viscosity, diffusion or shifting needs shorter steps.
__device__ inline float next_time_step(const Physics& physics, float speed, float acceleration) {
  const float h = physics.smoothing_length;
  const float by_sound = h / (physics.signal_speed + speed);
  const float by_acceleration = sqrtf(h / acceleration);
  if constexpr (!kLeapfrog) return physics.courant * fminf(by_sound, by_acceleration);
  // Where particles crowd together, as in a corner, sound waves are faster than the first limit
  // assumes, and begin to grow. The second limit is strict, so that it then shortens the step at
  // once. The last limit keeps every neighbour of the midstep within the thickest skin.
  return fminf(physics.courant * fminf(by_sound, 0.125F * by_acceleration),
               kLongestMove * h / speed);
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

// Lists are valid while every particle is within half the skin of the position that the build used.
// That position need not be the present one. If it is the one that is predicted for the middle of
// the lists' life, a particle first comes nearer to it, and the same skin lasts twice as long.
//
// The cost of a step grows with the skin, and the cost of the builds falls with the number of steps
// that they serve. The sum is least near the square root below.
__device__ inline void plan_lists(const World& world, Clock& clock, float speed) {
  constexpr float kMargin = 1.1F;  // the water may get faster
  const Lists& lists = world.lists;
  const float step_distance = kMargin * speed * clock.dt;
  const float best = 0.5F * sqrtf(world.physics.support / step_distance);
  const float most = lists.thickest_skin / step_distance;
  const float steps = fmaxf(floorf(fminf(fminf(best, most), 64.0F) + 0.5F), 1.0F);
  const float life = steps - 0.5F;  // from the start of the first step to the middle of the last
  clock.skin = fminf(fmaxf(life * step_distance, lists.thinnest_skin), lists.thickest_skin);
  clock.lookahead = fminf(0.5F * life * clock.dt, 0.49F * clock.skin / speed);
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
  }
  clock.wall_displacement += longest_wall_move(world, clock.time, clock.dt);
  clock.time += clock.dt;
  clock.step += 1;
  if (clock.time >= clock.stop_time) clock.halt = Halt::kArrived;

  float speed = sqrtf(__uint_as_float(clock.extremes.speed));
  if constexpr (kLeapfrog) {  // a wall can throw water ahead at twice its own speed
    const auto velocity = [&](int k) { return mover_velocity(world, k, clock.time); };
    speed = fmaxf(speed, 2.0F * longest_of_movers(world, velocity));
  }
  clock.previous_dt = clock.dt;
  clock.dt =
      next_time_step(world.physics, speed, sqrtf(__uint_as_float(clock.extremes.acceleration)));

  if (world.lists.thickest_skin > 0.0F) {
    // Two particles that each moved under half the skin cannot have come closer by all of it. The
    // 0.001 less than a half allows for the rounding of the distances.
    const float of_walls =
        clock.wall_displacement +
        (kLeapfrog ? longest_wall_move(world, clock.time, 0.5F * clock.dt) : 0.0F);
    const float displacement = fmaxf(sqrtf(__uint_as_float(clock.extremes.displacement)), of_walls);
    clock.lists_stale = displacement > 0.499F * clock.skin ? 1 : 0;
    if (clock.lists_stale != 0) plan_lists(world, clock, speed);
  } else {
    clock.skin = 0.501F * speed * clock.dt;  // how far the midstep can be from the grid's sort
  }
  clock.extremes = {};
}

}  // namespace spillway::kernels
