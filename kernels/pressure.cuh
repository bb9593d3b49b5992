// The leapfrog's second pass: the pressure force at the midstep. When a thread has that sum, it
// knows all rates of its particle, so it also moves the particle. A separate kernel for the move
// would have to write the rates to memory and read them again.
#pragma once

#include "leapfrog.cuh"
#include "motion.cuh"
#include "pair.cuh"

namespace spillway::kernels {

// The rungs use a PressureSum just as they use a ForceSum.
struct PressureSum {
  static constexpr Stage kStage = Stage::kMidstep;
  static constexpr bool kIncludesWalls = true;
  static constexpr int kBatch = 1;

  Particle self;
  float3 sum = {};  // the acceleration, without the factor m K

  PressureSum() = default;
  __device__ PressureSum(const World& /*world*/, const Particle& particle, int /*index*/)
      : self(particle) {}

  __device__ void add(const World& world, const Particle& other) {
    const Separation pair(world.physics, self, other);
    sum = sum + pressure_factor(self, other, pair) * pair.r;
  }

  template <class Visit>
  __device__ void for_each_accumulator(Visit visit) {
    visit(sum);
  }

  // The rates of the first pass, with the pressure force added.
  [[nodiscard]] __device__ float4 added_to(const World& world, float4 rates) const {
    return with_w(xyz(rates) + world.physics.gradient_scale * sum, rates.w);
  }

  __device__ void finish(const World& world, int i) const {
    const Particle before = load(world.particles, i);
    float4 rates = added_to(world, world.spare.rates[i]);
    if constexpr (kMovingTank) {
      // The Coriolis force needs the midstep's velocity, which the last step's rates predict.
      const Clock& clock = *world.clock;
      const float3 velocity = before.velocity + (0.5F * clock.dt) * xyz(world.particles.rates[i]);
      add_tank_motion(world, time_at(kStage, clock), self.position, velocity, rates);
    }
    // The water in an outlet's buffer feels no forces; outlets.cu has given it its rates.
    if (kOutlets && buffer_at(world, before.position) != nullptr) rates = world.spare.rates[i];
    if constexpr (kInlets) steer_inflow(world, before, rates);
    const float3 shift = kShifting ? xyz(world.spare.velocity[i]) : float3{};
    move(world, i, before, rates, {}, shift, world.clock->extremes);
  }
};

}  // namespace spillway::kernels
