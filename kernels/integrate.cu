// The end of a step. `integrate` is the only kernel that changes the water, and it runs last, so a
// launch refused earlier in the step leaves the state as it was.
#include "cap.cuh"
#include "motion.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// The move, the equation of state, the maxima for the time step and the displacement test for the
// lists all need little arithmetic and the same data. Fused into one kernel, they read it once.
extern "C" __global__ void REGISTER_CAP integrate(const World world) {
  const WarpTimer timer(world);
  // This kernel is limited by memory, so all of its loads are issued together, before any branch
  // depends on one. Threads past the end read the last particle again.
  const ParticleRange fluid = world.fluid_particles();
  const int i = min(thread_index(), fluid.end - 1);
  const bool has_particle = thread_index() < fluid.end;
  const Particle before = load(world.particles, i);
  const float4 rates = world.spare.rates[i];
  const float4 previous_rates = world.particles.rates[i];
  const Lists& lists = world.lists;  // its pointers are null on a rung that has no lists
  const float3 position_at_build = xyz(
      (lists.position_at_build != nullptr ? lists.position_at_build : world.particles.position)[i]);
  const float3 shift = kShifting ? xyz(world.spare.velocity[i]) : float3{};
  const bool halted = world.clock->halt != Halt::kNone;

  __shared__ Extremes block_extremes;
  if (threadIdx.x == 0) block_extremes = {};
  __syncthreads();

  if (has_particle && !halted && !is_removed(before.position)) {
    const Particle after = advanced(world, *world.clock, before, rates, previous_rates, shift);
    store(world.particles, i, after);
    world.particles.rates[i] = rates;
    take_maxima(block_extremes, extremes_of(world, after, rates, position_at_build));
  }

  // Atomics on one address run one after another, so only one thread of a block uses global memory.
  __syncthreads();
  if (threadIdx.x == 0) take_maxima(world.clock->extremes, block_extremes);
}

// Advances the clock, in one thread. It is a separate kernel because it needs the maxima of all
// blocks, and only the end of a kernel waits for all of them.
extern "C" __global__ void tick(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt == Halt::kNone) end_step(world, *world.clock);
}

}  // namespace spillway::kernels
