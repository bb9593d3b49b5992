// Rung 2: tiles. Still all pairs, but the block copies the particles into shared memory a tile at a
// time, one particle a thread, and every thread reads them from there.
#include "cap.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// A thread with no particle must not return early: it carries its share of each tile, and the
// others wait for it at the barriers.
template <class Sum>
__device__ void sum_by_tiles(const World& world, int i, bool has_particle, int neighbor_count) {
  if (world.clock->halt != Halt::kNone) return;  // all threads, or none

  const int tile_size = static_cast<int>(blockDim.x);
  Tile tile(tile_size);
  Sum sum(world, has_particle ? load(world.particles, i) : nobody(), i);

  for (int first = 0; first < neighbor_count; first += tile_size) {
    const int count = min(tile_size, neighbor_count - first);
    tile.stage(world, first, count);
    __syncthreads();  // nobody reads the tile before it is whole
    if (has_particle) add_range(sum, world.physics, tile, 0, count);
    __syncthreads();  // nobody overwrites it while it is being read
  }
  if (has_particle) sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_tiles(const World world) {
  const WarpTimer timer(world);
  const int i = world.fluid_count + thread_index();
  sum_by_tiles<WallSum>(world, i, i < world.total_count, world.fluid_count);
}

extern "C" __global__ void REGISTER_CAP forces_tiles(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  sum_by_tiles<ForceSum>(world, i, i < world.fluid_count, world.total_count);
}

}  // namespace spillway::kernels
