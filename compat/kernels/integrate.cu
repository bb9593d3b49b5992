// The end of a step. `integrate` is the only kernel that changes the water, and it runs last, so a
// launch refused earlier in the step leaves the state as it was.
#include "cap.cuh"
#include "motion.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Moving, the equation of state, the time step's maxima and the lists' displacement test each need
// little arithmetic and the same data. Fused, they read it once.
extern "C" __global__ void REGISTER_CAP integrate(const World world) {
  const WarpTimer timer(world);
  // This kernel waits for memory and little else, so all of its loads go out together, before any
  // branch depends on one. Threads past the end read the last particle again.
  const int i = min(thread_index(), world.fluid_count - 1);
  const bool has_particle = thread_index() < world.fluid_count;
  const Particle before = load(world.particles, i);
  const float4 rates = world.spare.rates[i];
  const float4 previous_rates = world.particles.rates[i];
  const float3 anchor =
      xyz((world.lists.anchor != nullptr ? world.lists.anchor : world.particles.position)[i]);
  const float3 shift = kShifting ? xyz(world.spare.velocity[i]) : float3{};
  const bool halted = world.clock->halt != Halt::kNone;

  __shared__ Extremes block_extremes;
  if (threadIdx.x == 0) block_extremes = {};
  __syncthreads();

  if (has_particle && !halted && !is_removed(before.position)) {
    const Particle after = advanced(world, *world.clock, before, rates, previous_rates, shift);
    store(world.particles, i, after);
    world.particles.rates[i] = rates;
    raise(block_extremes, extremes_of(world, after, rates, anchor));
  }

  // Atomics on one address take turns, so only one thread a block goes to the global one.
  __syncthreads();
  if (threadIdx.x == 0) raise(world.clock->extremes, block_extremes);
}

// One thread. It is a kernel of its own because only a kernel's end waits for all of its blocks.
extern "C" __global__ void tick(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt == Halt::kNone) end_step(world, *world.clock);
}

}  // namespace spillway::kernels
