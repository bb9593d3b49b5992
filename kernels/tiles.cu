// Rung 2: tiles. Still all pairs, but the block copies the particles into shared memory a tile at a
// time, one particle a thread, and every thread reads them from there.
#include "cap.cuh"
#include "neighbors.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// A thread with no particle must not return early: it loads its part of each tile, and the
// others wait for it at the barriers.
template <class Sum>
__device__ void sum_by_tiles(const World& world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;  // all threads, or none
  const int i = particles_of<Sum>(world).begin + thread_index();
  const bool has_particle = i < particles_of<Sum>(world).end;
  const ParticleRange neighbors = neighbors_of<Sum>(world);

  const int tile_size = static_cast<int>(blockDim.x);
  Tile tile(tile_size);
  Sum sum = start_sum<Sum>(world, i);

  for (int first = neighbors.begin; first < neighbors.end; first += tile_size) {
    const int count = min(tile_size, neighbors.end - first);
    tile.stage(world, FromArrays<Sum>{world}, first, count);
    __syncthreads();  // no thread reads the tile before it is complete
    if (has_particle) add_range(sum, world, tile, {0, count});
    __syncthreads();  // no thread overwrites the tile while others read it
  }
  if (has_particle) sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_tiles(const World world) {
  sum_by_tiles<WallSum<Stage::kStart>>(world);
}

extern "C" __global__ void REGISTER_CAP forces_tiles(const World world) {
  sum_by_tiles<ForceSum>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_tiles(const World world) {
  sum_by_tiles<WallSum<Stage::kMidstep>>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_tiles(const World world) {
  sum_by_tiles<PressureSum>(world);
}

}  // namespace spillway::kernels
