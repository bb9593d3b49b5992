// How long the neighbour lists stay valid.
//
// A build gives each particle a margin: the distance that it may move from the position that the
// build used. Two particles are on each other's lists if they are within the support plus both of
// their margins. That sum is called the skin. No other pair can come within the support until some
// particle has moved further than its margin, and then the lists are built again.
//
// Two ideas keep the skin thin:
//   - The build uses the positions that are predicted for the middle of the lists' life. A particle
//     first comes nearer to that position, so the same margin lasts twice as long.
//   - Only the fastest particles need the largest margin, which is half of clock.skin.
#pragma once

#include "images.cuh"
#include "particle.cuh"

namespace spillway::kernels {

__device__ inline float largest_margin(const Clock& clock) { return 0.5F * clock.skin; }

// The second term is for the particle's present velocity, and the first is for a change of it.
__device__ inline float margin_of(const Clock& clock, float3 velocity) {
  const float needed =
      0.2F * largest_margin(clock) + clock.lookahead * sqrtf(length_squared(velocity));
  return fminf(needed, largest_margin(clock));
}

__device__ inline float margin_of_walls(const World& world) {
  return kRigidBodies || (kBodies && world.tank.mover_count > 0) ? largest_margin(*world.clock)
                                                                 : 0.0F;
}

// The fluid or the walls, as a build sees them. Each float4 has a position, and its margin in .w.
struct AtBuild {
  const float4* positions;
  bool is_fluid;
  float largest;  // of the margins

  __device__ AtBuild(const World& world, bool of_fluid)
      : positions(of_fluid ? world.lists.position_at_build : world.particles.position),
        is_fluid(of_fluid),
        largest(of_fluid ? largest_margin(*world.clock) : margin_of_walls(world)) {}

  __device__ AtBuild(const World& world, const Cells& table)
      : AtBuild(world, table.start == world.fluid_cells.start) {}

  __device__ float4 operator[](int j) const {
    const float4 stored = __ldg(&positions[j]);
    return with_w(xyz(stored), is_fluid ? stored.w : largest);
  }
};

// The square of the share of its margin that a particle needs in the next step.
__device__ inline float margin_used(const World& world, const Particle& particle, float4 at_build) {
  const float3 moved = nearest_image(world.physics, particle.position - xyz(at_build));
  float squared = length_squared(moved);
  if constexpr (kLeapfrog) {  // the lists must also last until the next midstep
    const float3 at_midstep = moved + (0.5F * world.longest_step) * particle.velocity;
    squared = fmaxf(squared, length_squared(at_midstep));
  }
  return squared / (at_build.w * at_build.w);
}

// Chooses the life of the next lists from the speed of the fastest particle. The cost of a step
// grows with the skin, and the cost of the builds falls with the number of steps that they serve.
// The sum is least near the square root below.
__device__ inline void plan_lists(const World& world, Clock& clock, float speed) {
  const Lists& lists = world.lists;
  const float step_distance = 1.1F * speed * clock.dt;  // the water may get a tenth faster
  const float best = 0.8F * sqrtf(world.physics.support / step_distance);
  const float most = lists.thickest_skin / step_distance;
  const float steps = fmaxf(floorf(fminf(fminf(best, most), 64.0F) + 0.5F), 1.0F);
  const float life = steps - 0.5F;  // from the start of the first step to the middle of the last
  clock.skin = fminf(fmaxf(life * step_distance, lists.thinnest_skin), lists.thickest_skin);
  clock.lookahead = fminf(0.5F * life * clock.dt, 0.49F * clock.skin / speed);
}

}  // namespace spillway::kernels
