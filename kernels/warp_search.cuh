// A search for the few particles that have no thread of their own in the rungs: those of the free
// bodies, and the mirror points of the outlets. With so few, the time of one search matters more
// than the total work. So a whole warp does each search, and its lanes take different rows of
// cells.
#pragma once

#include "cells.cuh"
#include "clusters.cuh"

namespace spillway::kernels {

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x) % kWarpSize; }

// Over the lanes of the warp, calls visit(j) once for each fluid particle that can be within
// `reach` of p during this step.
template <class Visit>
__device__ void for_fluid_near(const World& world, float3 p, float reach, Visit visit) {
  if (world.fluid_cells.start == nullptr) {  // this rung does not sort
    for (int j = lane_index(); j < world.fluid_particles().end; j += kWarpSize) visit(j);
    return;
  }
  reach += world.clock->skin;  // the particles have moved since they were sorted
  const auto search = [&](const Cells& cells, float3 point, bool is_near) {
    const int3 low = cell_of(cells, point - float3{reach, reach, reach});
    const int3 high = cell_of(cells, point + float3{reach, reach, reach});
    const int across = high.y - low.y + 1;
    for (int row = lane_index(); is_near && row < across * (high.z - low.z + 1); row += kWarpSize) {
      const ParticleRange range =
          range_in_row(cells, {point, point}, reach, low.y + row % across, low.z + row / across);
      for (int j = range.begin; j < range.end; ++j) visit(j);
    }
  };
  for_each_table(world, world.clock->time, p, reach, false, search);
}

using TotalOverWarp = TotalOverLanes<kWarpSize>;

}  // namespace spillway::kernels
