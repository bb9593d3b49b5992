// Rung 2: tiles. Still all pairs, but the block copies the particles into shared memory a tile at a
// time, one particle a thread, and every thread reads them from there.
#include "cap.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "timeline.cuh"
#include "wall_pressure.cuh"

namespace spillway::kernels {

// A thread with no particle must not return early: it loads its part of each tile, and the
// others wait for it at the barriers.
template <class Sum>
__device__ void sum_by_tiles(const World& world, int i, bool has_particle,
                             ParticleRange neighbors) {
  if (world.clock->halt != Halt::kNone) return;  // all threads, or none

  const int tile_size = static_cast<int>(blockDim.x);
  Tile tile(tile_size);
  Sum sum(world, has_particle ? load(world.particles, i) : padding_particle(), i);

  for (int first = neighbors.begin; first < neighbors.end; first += tile_size) {
    const int count = min(tile_size, neighbors.end - first);
    tile.stage(world, first, count);
    __syncthreads();  // no thread reads the tile before it is complete
    if (has_particle) add_range(sum, world, tile, {0, count});
    __syncthreads();  // no thread overwrites the tile while others read it
  }
  if (has_particle) sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_tiles(const World world) {
  const WarpTimer timer(world);
  const ParticleRange walls = world.wall_particles();
  const int i = walls.begin + thread_index();
  sum_by_tiles<WallSum>(world, i, i < walls.end, world.fluid_particles());
}

extern "C" __global__ void REGISTER_CAP forces_tiles(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  sum_by_tiles<ForceSum>(world, i, i < world.fluid_particles().end, world.all_particles());
}

}  // namespace spillway::kernels
