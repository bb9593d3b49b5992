// Rung 3: the grid. With the particles sorted by cell, a thread reads only the rows of cells around
// its particle, and the work grows with the number of particles instead of its square.
//
// Threads of a warp own particles that lie side by side, so they read nearly the same neighbours,
// and the L1 cache serves most loads.
#include "cap.cuh"
#include "cells.cuh"
#include "neighbors.cuh"
#include "solids.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

template <class Sum>
__device__ void add_rows(Sum& sum, const World& world, const Cells& cells, float3 point) {
  const float reach = grid_reach(world, Sum::kStage);
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const ParticleRange range = row_range(cells, {point, point}, reach, row);
    add_range(sum, world, FromArrays<Sum>{world}, range);
  }
}

template <class Sum>
__device__ void add_cells(Sum& sum, const World& world) {
  const float3 here = sum.self.position;
  if constexpr (kManyTables) {
    for_each_table(world, time_at(Sum::kStage, *world.clock), here, grid_reach(world, Sum::kStage),
                   Sum::kIncludesWalls, [&](const Cells& cells, float3 point, bool is_near) {
                     if (is_near) add_rows(sum, world, cells, point);
                   });
  } else {
    add_rows(sum, world, world.fluid_cells, here);
    // Walls are sorted once, into a table of their own. Most water is far from every wall.
    if (Sum::kIncludesWalls && touches_solid(world.tank, here, world.physics.support))
      add_rows(sum, world, world.wall_cells, here);
  }
}

template <class Sum>
__device__ void sum_over_cells(const World& world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const int i = particles_of<Sum>(world).begin + cluster_of_launch<Sum, 1>(world, thread_index());
  Sum sum = start_sum<Sum>(world, i);
  if (is_removed(sum.self.position)) return;  // also if the thread has no particle

  add_cells(sum, world);
  sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_grid(const World world) {
  sum_over_cells<WallSum<Stage::kStart>>(world);
}

extern "C" __global__ void REGISTER_CAP forces_grid(const World world) {
  sum_over_cells<ForceSum>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_grid(const World world) {
  sum_over_cells<WallSum<Stage::kMidstep>>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_grid(const World world) {
  sum_over_cells<PressureSum>(world);
}

}  // namespace spillway::kernels
