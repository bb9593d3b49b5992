// Rung 1: all pairs. One thread a particle, and every thread reads every particle.
//
// The work grows with the square of the count, but nothing is simpler. All threads of a warp read
// the same neighbour at the same time, so one fetch serves all 32.
#include "cap.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

extern "C" __global__ void REGISTER_CAP wall_pressure_all_pairs(const World world) {
  const WarpTimer timer(world);
  const int i = world.fluid_count + thread_index();
  if (i >= world.total_count || world.clock->halt != Halt::kNone) return;

  WallSum sum(world, load(world.particles, i), i);
  add_range(sum, world.physics, FromArrays{world}, 0, world.fluid_count);
  sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP forces_all_pairs(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  // The last block usually has more threads than particles are left.
  if (i >= world.fluid_count || world.clock->halt != Halt::kNone) return;

  ForceSum sum(world, load(world.particles, i), i);
  add_range(sum, world.physics, FromArrays{world}, 0, world.total_count);
  sum.finish(world, i);
}

}  // namespace spillway::kernels
