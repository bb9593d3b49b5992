// The sums over neighbours that a step takes. A rung is one function template that can take any of
// them, and it has a kernel for each. In the order of a step:
//
//     kernel             sum                         computed for   over
//     wall_pressure_*    WallSum<Stage::kStart>      the walls      the fluid
//     forces_*           ForceSum                    the fluid      the fluid and the walls
//     midstep_walls_*    WallSum<Stage::kMidstep>    the walls      the fluid
//     pressure_force_*   PressureSum                 the fluid      the fluid and the walls
//
// Adams-Bashforth launches only the first two, and then integrate.cu.
#pragma once

#include "ghosts.cuh"
#include "pair.cuh"
#include "pressure.cuh"
#include "wall_pressure.cuh"

namespace spillway::kernels {

template <class Sum>
__device__ ParticleRange particles_of(const World& world) {
  return Sum::kIncludesWalls ? world.fluid_particles() : world.wall_particles();
}

template <class Sum>
__device__ ParticleRange neighbors_of(const World& world) {
  return Sum::kIncludesWalls ? world.all_particles() : world.fluid_particles();
}

// The empty sum of particle i. An index past the end gets the padding particle. A particle that has
// left the tank is far away in the spare arrays too: the force kernel or the sort has put it there.
template <class Sum>
__device__ Sum start_sum(const World& world, int i) {
  if (i >= particles_of<Sum>(world).end) return Sum(world, padding_particle(), i);
  if constexpr (Sum::kIncludesWalls && Sum::kStage == Stage::kMidstep) {
    return Sum(world, unpack_midstep(world.spare.position[i]), i);
  } else {
    return Sum(world, load(world.particles, i), i);
  }
}

}  // namespace spillway::kernels
