// Rung 4: the grid, with tiles. A block's particles lie along a row, so their ranges in any other
// row overlap. The block stages that range in shared memory once, and each thread reads its part.
//
// This does by hand what the L1 cache does for rung 3, at the cost of barriers.
#include "cap.cuh"
#include "cells.cuh"
#include "neighbors.cuh"
#include "solids.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Every thread of the block must call this, each with its own range, which may be empty.
template <class Sum>
__device__ void add_through_tiles(Sum& sum, const World& world, ParticleRange range) {
  __shared__ int lowest_wanted;
  const int tile_size = static_cast<int>(blockDim.x) + kTileOverhang;
  Tile tile(tile_size);

  // One round is usually enough; a block that spans several rows needs more. The vote is also the
  // barrier that keeps a new tile from overwriting one still being read.
  while (__syncthreads_or(!range.empty()) != 0) {
    if (threadIdx.x == 0) lowest_wanted = world.all_particles().end;
    __syncthreads();
    if (!range.empty()) atomicMin(&lowest_wanted, range.begin);
    __syncthreads();

    // Wall particles are being written while their pressure is found, so tiles end before them.
    const int first = lowest_wanted;
    const int count = min(tile_size, neighbors_of<Sum>(world).end - first);
    tile.stage(world, FromArrays<Sum>{world}, first, count);
    __syncthreads();

    if (!range.empty()) {
      add_range(sum, world, tile, {range.begin - first, min(range.end - first, count)});
      range.begin = max(range.begin, first + count);
    }
  }
}

template <class Sum>
__device__ void add_tiled_rows(Sum& sum, const World& world, const Cells& cells, float3 point,
                               bool wanted) {
  const float reach = grid_reach(world, Sum::kStage);
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const ParticleRange range =
        wanted ? row_range(cells, {point, point}, reach, row) : ParticleRange{};
    add_through_tiles(sum, world, range);
  }
}

template <class Sum>
__device__ void add_tiled_cells(Sum& sum, const World& world, bool has_particle) {
  const float3 here = sum.self.position;
  if constexpr (kManyTables) {
    for_each_table(world, time_at(Sum::kStage, *world.clock), here, grid_reach(world, Sum::kStage),
                   Sum::kIncludesWalls, [&](const Cells& cells, float3 point, bool is_near) {
                     add_tiled_rows(sum, world, cells, point, has_particle && is_near);
                   });
  } else {
    add_tiled_rows(sum, world, world.fluid_cells, here, has_particle);
    if constexpr (Sum::kIncludesWalls) {
      const bool near_wall = touches_solid(world.tank, here, world.physics.support);
      if (__syncthreads_or(near_wall) != 0)
        add_tiled_rows(sum, world, world.wall_cells, here, near_wall);
    }
  }
}

template <class Sum>
__device__ void sum_over_tiled_cells(const World& world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const int i = particles_of<Sum>(world).begin + thread_index();
  Sum sum = start_sum<Sum>(world, i);
  const bool has_particle = !is_removed(sum.self.position);
  add_tiled_cells(sum, world, has_particle);
  if (has_particle) sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_grid_tiles(const World world) {
  sum_over_tiled_cells<WallSum<Stage::kStart>>(world);
}

extern "C" __global__ void REGISTER_CAP forces_grid_tiles(const World world) {
  sum_over_tiled_cells<ForceSum>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_grid_tiles(const World world) {
  sum_over_tiled_cells<WallSum<Stage::kMidstep>>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_grid_tiles(const World world) {
  sum_over_tiled_cells<PressureSum>(world);
}

}  // namespace spillway::kernels
