// Rung 3: the grid. With the particles sorted by cell, a thread reads only the rows of cells around
// its particle, and the work grows with the count instead of its square.
//
// Threads of a warp own particles that lie side by side, so they read nearly the same neighbours,
// and the L1 cache serves most loads.
#include "cap.cuh"
#include "cells.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "solids.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

template <class Sum>
__device__ void add_rows(Sum& sum, const World& world, const Cells& cells, float3 point) {
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const Range range = row_range(cells, {point, point}, world.physics.support, row);
    add_range(sum, world.physics, FromArrays{world}, range.begin, range.end);
  }
}

template <class Sum>
__device__ void add_cells(Sum& sum, const World& world) {
  const float3 here = sum.self.position;
  if constexpr (kManyTables) {
    for_each_table(world, here, world.physics.support, Sum::kFeelsWalls,
                   [&](const Cells& cells, float3 point, bool is_near) {
                     if (is_near) add_rows(sum, world, cells, point);
                   });
  } else {
    add_rows(sum, world, world.fluid_cells, here);
    // Walls are sorted once, into a table of their own. Most water is far from it.
    if (Sum::kFeelsWalls && touches_solid(world.tank, here, world.physics.support))
      add_rows(sum, world, world.wall_cells, here);
  }
}

extern "C" __global__ void REGISTER_CAP wall_pressure_grid(const World world) {
  const WarpTimer timer(world);
  const int i = world.fluid_count + thread_index();
  if (i >= world.total_count || world.clock->halt != Halt::kNone) return;

  WallSum sum(world, load(world.particles, i), i);
  add_cells(sum, world);
  sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP forces_grid(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  if (i >= world.fluid_count || world.clock->halt != Halt::kNone) return;

  ForceSum sum(world, load(world.particles, i), i);
  if (is_removed(sum.self.position)) return;

  add_cells(sum, world);
  sum.finish(world, i);
}

}  // namespace spillway::kernels
