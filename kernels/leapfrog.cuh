// The staggered leapfrog. In a sound wave, velocity changes the density, and the pressure of that
// density changes the velocity. If the two take turns, half a step apart, a step can be as long as
// sound needs to cross h. So a step has two passes over the neighbours:
//
//     time          t - dt/2        t          t + dt/2       t + dt
//     density          o------------+------------->o
//     velocity                      o--------------+----------->o
//                                 start         midstep
//
//   1. At the start, the force kernel finds the density rate and the viscous forces (pair.cuh).
//      It advances the density, and writes the particles as they are at the midstep.
//   2. At the midstep, the pressure kernel adds the pressure force, and moves the particles
//      (pressure.cuh).
//
// Before each pass, a smaller kernel finds the state of the walls. No kernel writes an array in
// which other threads read their neighbours, so the midstep is kept in the spare arrays.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

enum class Stage : unsigned char { kStart, kMidstep };

__device__ inline double time_at(Stage stage, const Clock& clock) {
  return stage == Stage::kStart ? clock.time : clock.time + 0.5F * clock.dt;
}

// The pressure force needs no velocity, so the result has none. The extrapolation factor is 0.5,
// or a little more in a scene where nothing else damps sound.
//
// The acoustic damper (Sun et al. 2023) adds a pressure that is proportional to the density rate.
// That is the same as taking the density of a little later, so it costs one addition.
__device__ inline Particle at_midstep(const World& world, const Clock& clock,
                                      const Particle& particle, float density_rate) {
  const Physics& physics = world.physics;
  const float seconds = 0.5F * clock.previous_dt + physics.extrapolation_factor * clock.dt +
                        world.dissipation.damping_time;
  const float density_offset = particle.density_offset + seconds * density_rate;
  return {particle.position + (0.5F * clock.dt) * particle.velocity,
          density_offset,
          {},
          pressure_term(physics, density_offset)};
}

// Here the pressure term stands beside the position, and the density in the other array. The
// pressure kernel then gets a neighbour with one 16-byte load instead of two. The shifting
// velocity (shifting.cuh) is kept beside the density until the particle moves.
__device__ inline void store_midstep(const World& world, int i, const Particle& particle,
                                     float3 shift = {}) {
  world.spare.position[i] = with_w(particle.position, particle.pressure_term);
  if (i < world.fluid_particles().end)
    world.spare.velocity[i] = with_w(shift, particle.density_offset);
}

__device__ inline Particle unpack_midstep(float4 position) {
  return {xyz(position), 0.0F, {}, position.w};
}

}  // namespace spillway::kernels
