// Rung 1: all pairs. As in first.cu, there is one thread for each particle, and every thread reads
// every particle. The difference is that this rung is built from the parts that all later rungs
// share: the sums of sums.cuh, and the loads of neighbors.cuh.
//
// The work grows as the square of the number of particles. All threads of a warp read the same
// neighbour at the same time, so one load serves all 32.
#include "cap.cuh"
#include "neighbors.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

template <class Sum>
__device__ void sum_over_all_pairs(const World& world) {
  const WarpTimer timer(world);
  const ParticleRange particles = particles_of<Sum>(world);
  const int i = particles.begin + thread_index();
  // The last block usually has more threads than there are particles left.
  if (i >= particles.end || world.clock->halt != Halt::kNone) return;

  Sum sum = start_sum<Sum>(world, i);
  add_range(sum, world, FromArrays<Sum>{world}, neighbors_of<Sum>(world));
  sum.finish(world, i);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_all_pairs(const World world) {
  sum_over_all_pairs<WallSum<Stage::kStart>>(world);
}

extern "C" __global__ void REGISTER_CAP forces_all_pairs(const World world) {
  sum_over_all_pairs<ForceSum>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_all_pairs(const World world) {
  sum_over_all_pairs<WallSum<Stage::kMidstep>>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_all_pairs(const World world) {
  sum_over_all_pairs<PressureSum>(world);
}

}  // namespace spillway::kernels
