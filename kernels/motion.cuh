// Moving one fluid particle through one time step, and choosing the next step.
#pragma once

#include "images.cuh"
#include "particle.cuh"
#include "solids.cuh"

namespace spillway::kernels {

// If a moving obstacle will cover the particle after this step, the particle moves with it, plus a
// small clearance, unless that place is solid too. Returns the velocity of the obstacle that is in
// the particle's way, if there is one.
__device__ inline float3 move_with_obstacles(const World& world, const Clock& clock, float3 target,
                                             float3& p) {
  const double then = clock.time + clock.dt;
  float3 velocity = {};
  for (int k = 0; k < world.tank.body_count; ++k) {
    const Body& body = world.tank.bodies[k];
    const bool is_covered = is_in_body(world, body, p, then);
    if (body.mover < 0 || !(is_covered || is_in_body(world, body, target, then))) continue;
    const float3 step =
        mover_offset(world, body.mover, then) - mover_offset(world, body.mover, clock.time);
    velocity = (1.0F / clock.dt) * step;
    // In a corner of the obstacle, the clearance must point back along some axis. Each bit of
    // `flips` reverses one axis.
    for (unsigned flips = 0; is_covered && flips < 8; ++flips) {
      const auto clearance = [&](unsigned bit, float x) {
        const float length = x == 0.0F ? 0.0F : 1e-3F * world.physics.smoothing_length;
        return copysignf(length, (flips & bit) == 0 ? x : -x);
      };
      const float3 ahead =
          p + step + float3{clearance(1, step.x), clearance(2, step.y), clearance(4, step.z)};
      if (is_blocked(world, ahead, then)) continue;
      p = ahead;
      break;
    }
  }
  return velocity;
}

// Wall pressure stops nearly all water, but not a single fast particle. A move that would end in a
// solid is made one axis at a time, without the parts that do, so the particle slides along it.
__device__ inline void slide(const World& world, const Clock& clock, float3 target,
                             Particle& particle) {
  const double then = clock.time + clock.dt;
  float3& p = particle.position;
  const float3 wall_velocity = kBodies ? move_with_obstacles(world, clock, target, p) : float3{};
  if (is_blocked(world, {target.x, p.y, p.z}, then))
    particle.velocity.x = wall_velocity.x;
  else
    p.x = target.x;
  if (is_blocked(world, {p.x, target.y, p.z}, then))
    particle.velocity.y = wall_velocity.y;
  else
    p.y = target.y;
  if (is_blocked(world, {p.x, p.y, target.z}, then))
    particle.velocity.z = wall_velocity.z;
  else
    p.z = target.z;
}

// The second-order Adams-Bashforth method. It extrapolates the last two rates f to the middle of
// the step, and so needs only one force pass in each step:
//     y_next = y + dt (f + (dt / (2 previous_dt)) (f - previous_f))
// for the velocity and the density. The position follows by the trapezoidal rule.
__device__ inline Particle advanced(const World& world, Clock& clock, Particle particle,
                                    float4 rates, float4 previous_rates, float3 shift) {
  const Physics& physics = world.physics;
  const float dt = clock.dt;
  const float factor =
      clock.previous_dt > 0.0F ? physics.extrapolation_factor * dt / clock.previous_dt : 0.0F;
  const float3 acceleration = xyz(rates) + factor * (xyz(rates) - xyz(previous_rates));
  const float density_rate = rates.w + factor * (rates.w - previous_rates.w);

  const float3 velocity = particle.velocity + dt * acceleration;
  const float density_offset = particle.density_offset + dt * density_rate;

  // Written so that NaN, which fails every comparison, counts as diverged.
  if (!(length_squared(velocity) < physics.speed_limit * physics.speed_limit &&
        fabsf(density_offset) < 0.5F * physics.rest_density)) {
    atomicOr(&clock.diverged, 1);
    return particle;
  }

  float3 target = particle.position + (0.5F * dt) * (particle.velocity + velocity);
  if constexpr (kShifting) target = target + dt * shift;
  target = nearest_image(physics, target);
  particle = {particle.position, density_offset, velocity, pressure_term(physics, density_offset)};
  if (is_blocked(world, target, clock.time + dt)) {
    slide(world, clock, target, particle);
    atomicAdd(&clock.blocked_moves, 1ULL);
  } else {
    particle.position = target;
  }

  if (is_over_the_wall(world.tank, particle.position)) {
    atomicAdd(&clock.escaped, 1);
    return padding_particle();
  }
  return particle;
}

// Called by many threads at once.
__device__ inline void take_maxima(Extremes& extremes, const Extremes& by) {
  atomicMax(&extremes.speed, by.speed);
  atomicMax(&extremes.acceleration, by.acceleration);
  atomicMax(&extremes.displacement, by.displacement);
}

__device__ inline Extremes extremes_of(const World& world, const Particle& particle, float4 rates,
                                       float3 position_at_build) {
  if (is_removed(particle.position)) return {};
  return {__float_as_uint(length_squared(particle.velocity)),
          __float_as_uint(length_squared(xyz(rates))),
          __float_as_uint(
              length_squared(nearest_image(world.physics, particle.position - position_at_build)))};
}

// The cost of a step grows with the skin, and the cost of the builds falls as 1 / skin. Their sum
// is least near the geometric mean of the support and the distance that the water moves in a step.
__device__ inline float best_skin(const World& world, float step_distance) {
  const float skin = sqrtf(world.physics.support * step_distance);
  return fminf(fmaxf(skin, world.lists.thinnest_skin), world.lists.thickest_skin);
}

// Called by one thread, after every particle has moved.
__device__ inline void end_step(const World& world, Clock& clock) {
  if (clock.diverged != 0) {
    clock.halt = Halt::kDiverged;
    return;
  }
  if constexpr (kBodies) {
    float step_distance = 0.0F;
    for (int k = 0; k < world.tank.mover_count; ++k) {
      step_distance =
          fmaxf(step_distance, sqrtf(length_squared(mover_offset(world, k, clock.time + clock.dt) -
                                                    mover_offset(world, k, clock.time))));
    }
    clock.wall_displacement =
        (clock.lists_stale != 0 ? 0.0F : clock.wall_displacement) + step_distance;
  }
  if (clock.lists_stale != 0) clock.build_time = clock.time;
  clock.time += clock.dt;
  clock.step += 1;
  if (clock.time >= clock.stop_time) clock.halt = Halt::kArrived;

  // The time step limits (CFL): in one step, neither sound nor the largest acceleration may move
  // anything further than a fraction of h.
  const Physics& physics = world.physics;
  const float h = physics.smoothing_length;
  const float speed = sqrtf(__uint_as_float(clock.extremes.speed));
  const float acceleration = sqrtf(__uint_as_float(clock.extremes.acceleration));
  clock.previous_dt = clock.dt;
  clock.dt = physics.courant * fminf(h / (physics.signal_speed + speed), sqrtf(h / acceleration));

  // Two particles that each moved under half the skin cannot have come closer by all of it. The
  // 0.001 less than a half allows for the rounding of the distances.
  clock.list_builds += clock.lists_stale;
  const float displacement = fmaxf(sqrtf(__uint_as_float(clock.extremes.displacement)),
                                   kBodies ? clock.wall_displacement : 0.0F);
  const bool has_lists = world.lists.thickest_skin > 0.0F;
  clock.lists_stale = has_lists && displacement > 0.499F * clock.skin ? 1 : 0;
  if (clock.lists_stale != 0) clock.skin = best_skin(world, speed * clock.dt);
  clock.extremes = {};
}

}  // namespace spillway::kernels
