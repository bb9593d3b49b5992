// Moving one fluid particle through one time step.
#pragma once

#include "clearance.cuh"
#include "ghosts.cuh"
#include "images.cuh"
#include "open_boundaries.cuh"
#include "particle.cuh"
#include "solids.cuh"
#include "time_step.cuh"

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

// The second-order Adams-Bashforth method needs only one pass in a step, but far shorter steps than
// the leapfrog. It extrapolates the last two rates f to the middle of the step:
//     f_middle = f + (dt / (2 previous_dt)) (f - previous_f)
__device__ inline float4 extrapolated(const Physics& physics, const Clock& clock, float4 rates,
                                      float4 previous_rates) {
  const float factor =
      clock.previous_dt > 0.0F ? physics.extrapolation_factor * clock.dt / clock.previous_dt : 0.0F;
  return with_w(xyz(rates) + factor * (xyz(rates) - xyz(previous_rates)),
                rates.w + factor * (rates.w - previous_rates.w));
}

// The particle after the step. Its position follows from the velocities by the trapezoidal rule.
// Only Adams-Bashforth uses `previous_rates`.
__device__ inline Particle advanced(const World& world, Clock& clock, Particle particle,
                                    float4 rates, float4 previous_rates, float3 shift) {
  const Physics& physics = world.physics;
  const float dt = clock.dt;
  if constexpr (!kLeapfrog) rates = extrapolated(physics, clock, rates, previous_rates);
  const float3 velocity = particle.velocity + dt * xyz(rates);
  const float density_dt = kLeapfrog ? 0.5F * (clock.previous_dt + dt) : dt;  // between midsteps
  const float density_offset = particle.density_offset + density_dt * rates.w;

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
  const bool met_a_body = kRigidBodies && keep_out_of_bodies(world, target, particle.velocity);
  // With a negative pressure it would pull the body, and be stopped, in every step. That would
  // drive a light body along.
  if (met_a_body && density_offset < 0.0F) particle = {particle.position, 0.0F, particle.velocity};
  if (is_blocked(world, target, clock.time + dt)) {
    slide(world, clock, target, particle);
    atomicAdd(&clock.blocked_moves, 1ULL);
  } else {
    particle.position = target;
    if (met_a_body) atomicAdd(&clock.blocked_moves, 1ULL);
  }

  if (kOutlets && has_left(world, particle.position)) {
    atomicAdd(&clock.left, 1ULL);
    return padding_particle();
  }
  if (is_over_the_wall(world.tank, particle.position)) {
    atomicAdd(&clock.escaped, 1);
    return padding_particle();
  }
  return particle;
}

// Ends the step of fluid particle i, and adds it to the maxima from which the next step is chosen.
__device__ inline void move(const World& world, int i, const Particle& before, float4 rates,
                            float4 previous_rates, float3 shift, Extremes& extremes) {
  const float4* positions = world.lists.position_at_build;  // null on a rung that has no lists
  const float4 at_build = positions != nullptr ? positions[i] : with_w(before.position, kFarAway);
  if (is_removed(before.position) || is_ghost(world, i)) return;
  const Particle after = advanced(world, *world.clock, before, rates, previous_rates, shift);
  store(world.particles, i, after);
  world.particles.rates[i] = rates;
  take_maxima(extremes, extremes_of(world, after, rates, at_build));
}

}  // namespace spillway::kernels
