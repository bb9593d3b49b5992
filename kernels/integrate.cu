// The parts of a step that need no neighbours. The particles are moved last, so a launch that is
// refused earlier in the step leaves the water as it was.
#include "cap.cuh"
#include "leapfrog.cuh"
#include "motion.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// This kernel and the next are the simple way to advance the particles. The rung `first` uses both.
// With the leapfrog, the other rungs do the same work at the end of their sums, which is faster.
extern "C" __global__ void REGISTER_CAP half_step(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;
  const Particle particle = load(world.particles, i);
  store_midstep(world, i, at_midstep(world, *world.clock, particle, world.spare.rates[i].w));
}

// The move, the equation of state, the maxima for the time step and the displacement test for the
// lists all need little arithmetic and the same data. Fused into one kernel, they read it once.
extern "C" __global__ void REGISTER_CAP integrate(const World world) {
  const WarpTimer timer(world);
  // This kernel is limited by memory, so its loads are issued together, before any branch depends
  // on one. Threads past the end read the last particle again.
  const ParticleRange fluid = world.fluid_particles();
  const int i = min(thread_index(), fluid.end - 1);
  const bool has_particle = thread_index() < fluid.end;
  const Particle before = load(world.particles, i);
  const float4 rates = world.spare.rates[i];
  const float4 previous_rates = world.particles.rates[i];
  const float3 shift = kShifting ? xyz(world.spare.velocity[i]) : float3{};
  const bool halted = world.clock->halt != Halt::kNone;

  __shared__ Extremes block_extremes;
  if (threadIdx.x == 0) block_extremes = {};
  __syncthreads();

  if (has_particle && !halted) move(world, i, before, rates, previous_rates, shift, block_extremes);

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
