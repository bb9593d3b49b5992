// Rung 1: all pairs. As in first.cu, there is one thread for each particle, and every thread reads
// every particle. The difference is that this rung is built from the parts that all later rungs
// share: the sums of pair.cuh and wall_pressure.cuh, and the loads of neighbors.cuh.
//
// The work grows as the square of the number of particles. All threads of a warp read the same
// neighbour at the same time, so one load serves all 32.
#include "cap.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "timeline.cuh"
#include "wall_pressure.cuh"

namespace spillway::kernels {

extern "C" __global__ void REGISTER_CAP wall_pressure_all_pairs(const World world) {
  const WarpTimer timer(world);
  const ParticleRange walls = world.wall_particles();
  const int i = walls.begin + thread_index();
  if (i >= walls.end || world.clock->halt != Halt::kNone) return;

  WallSum sum(world, load(world.particles, i), i);
  add_range(sum, world, FromArrays{world}, world.fluid_particles());
  sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP forces_all_pairs(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  // The last block usually has more threads than there are particles left.
  if (i >= world.fluid_particles().end || world.clock->halt != Halt::kNone) return;

  ForceSum sum(world, load(world.particles, i), i);
  add_range(sum, world, FromArrays{world}, world.all_particles());
  sum.finish(world, i);
}

}  // namespace spillway::kernels
