// Rung 4: the grid, with tiles. A block's particles lie along a row, so their ranges in any other
// row overlap. The block stages that stretch in shared memory once, and each thread reads its part.
//
// This does by hand what the L1 cache does for rung 3, and pays for it in barriers.
#include "cap.cuh"
#include "cells.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "solids.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Every thread of the block must call this, each with its own range, which may be empty.
template <class Sum>
__device__ void add_through_tiles(Sum& sum, const World& world, Range range) {
  __shared__ int lowest_wanted;
  const int tile_size = static_cast<int>(blockDim.x) + kTileOverhang;
  Tile tile(tile_size);

  // One round is usually enough; a block that spans several rows needs more. The vote is also the
  // barrier that keeps a new tile from overwriting one still being read.
  while (__syncthreads_or(range.begin < range.end) != 0) {
    if (threadIdx.x == 0) lowest_wanted = world.total_count;
    __syncthreads();
    if (range.begin < range.end) atomicMin(&lowest_wanted, range.begin);
    __syncthreads();

    // Wall particles are being written while their pressure is found, so tiles stop short of them.
    const int first = lowest_wanted;
    const int limit = Sum::kFeelsWalls ? world.total_count : world.fluid_count;
    const int count = min(tile_size, limit - first);
    tile.stage(world, first, count);
    __syncthreads();

    if (range.begin < range.end) {
      add_range(sum, world.physics, tile, range.begin - first, min(range.end - first, count));
      range.begin = max(range.begin, first + count);
    }
  }
}

template <class Sum>
__device__ void add_tiled_rows(Sum& sum, const World& world, const Cells& cells, float3 point,
                               bool wanted) {
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const Range range =
        wanted ? row_range(cells, {point, point}, world.physics.support, row) : Range{};
    add_through_tiles(sum, world, range);
  }
}

template <class Sum>
__device__ void add_tiled_cells(Sum& sum, const World& world, bool has_particle) {
  const float3 here = sum.self.position;
  if constexpr (kManyTables) {
    for_each_table(world, here, world.physics.support, Sum::kFeelsWalls,
                   [&](const Cells& cells, float3 point, bool is_near) {
                     add_tiled_rows(sum, world, cells, point, has_particle && is_near);
                   });
  } else {
    add_tiled_rows(sum, world, world.fluid_cells, here, has_particle);
    if constexpr (Sum::kFeelsWalls) {
      const bool near_wall = touches_solid(world.tank, here, world.physics.support);
      if (__syncthreads_or(near_wall) != 0)
        add_tiled_rows(sum, world, world.wall_cells, here, near_wall);
    }
  }
}

extern "C" __global__ void REGISTER_CAP wall_pressure_grid_tiles(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const int i = world.fluid_count + thread_index();
  const bool has_particle = i < world.total_count;

  WallSum sum(world, has_particle ? load(world.particles, i) : nobody(), i);
  add_tiled_cells(sum, world, has_particle);
  if (has_particle) sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP forces_grid_tiles(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const int i = thread_index();

  ForceSum sum(world, i < world.fluid_count ? load(world.particles, i) : nobody(), i);
  const bool has_particle = !is_removed(sum.self.position);
  add_tiled_cells(sum, world, has_particle);
  if (has_particle) sum.finish(world, i);
}

}  // namespace spillway::kernels
