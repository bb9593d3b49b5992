// How particles are grouped into teams that share a neighbour list. Fluid teams are numbered first,
// in whole blocks of shelves; wall teams follow.
#pragma once

#include "options.cuh"
#include "world.h"

namespace spillway::kernels {

constexpr int kChunk = 4 * kTeamLanes;  // entries in one int4 load by every lane

// Either the fluid or the walls.
struct League {
  int first_particle;
  int end_particle;
  int first_team;
};

__device__ inline League fluid_league(const World& world) { return {0, world.fluid_count, 0}; }

__device__ inline League wall_league(const World& world) {
  return {world.fluid_count, world.total_count, shelves_for(world.fluid_count) * kTeamsPerShelf};
}

}  // namespace spillway::kernels
