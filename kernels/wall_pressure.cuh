// The state of a wall particle i, extrapolated from its fluid neighbours j (Adami, Hu and Adams
// 2012). It is computed before each pass over the fluid, in which the wall is then a neighbour.
//     p_i = max(0, sum_j (p_j + rho_j g . r_ij) W / sum_j W)
// That is the weighted mean of the pressures that the neighbours would have at the wall particle's
// depth. The factor sigma of W cancels. The rungs use a WallSum just as they use a ForceSum.
#pragma once

#include "images.cuh"
#include "leapfrog.cuh"
#include "smoothing_kernel.cuh"

namespace spillway::kernels {

template <Stage kWhen>
struct WallSum {
  static constexpr Stage kStage = kWhen;
  static constexpr bool kIncludesWalls = false;  // only fluid particles are neighbours
  static constexpr int kBatch = 1;
  // Only the first pass uses a wall's velocity.
  static constexpr bool kNeedsVelocity = kWallVelocity && kStage == Stage::kStart;

  Particle self;
  float weighted_pressure = 0.0F;
  float total_weight = 0.0F;
  float3 weighted_velocity = {};
  float3 normal = {};

  // In some scenes g above is not plain gravity. It is then the body force on a kilogram of water
  // that moves with this wall particle.
  static constexpr bool kHasOwnBodyForce = kMovingTank || kPeriodic || kBodies;
  float3 own_body_force = {};

  WallSum() = default;
  __device__ WallSum(const World& world, const Particle& particle, int i) : self(particle) {
    const double now = kHasOwnBodyForce ? time_at(kStage, *world.clock) : 0.0;
    float3 acceleration = {};
    const ParticleRange walls = world.wall_particles();
    if (kWallVelocity && i < walls.end) {  // an extra thread of the last block has no particle
      const Wall& wall = world.walls[i - walls.begin];
      normal = wall.normal;
      self.velocity = wall.velocity;
      if (kRigidBodies && wall.mover >= kFirstRigidBody) {
        follow_body(world, wall, time_at(kStage, *world.clock));
      } else if (kBodies && wall.mover >= 0) {
        self.position = wall.rest + mover_offset(world, wall.mover, now);
        self.velocity = mover_velocity(world, wall.mover, now);
        acceleration = at_time(world.motion, now, [&](const MotionSample& sample) {
          return sample.movers[wall.mover].acceleration;
        });
      }
    }
    if constexpr (kHasOwnBodyForce) {
      own_body_force =
          times(world.physics.non_periodic, body_force(world, now, self.position)) - acceleration;
    }
  }

  // A body's acceleration is left out of g. It would be that of the last step, and that delay makes
  // a light body unstable. The body still gets the exact opposite of its force on the water.
  __device__ void follow_body(const World& world, const Wall& wall, double time) {
    const BodyState state = state_at(world, wall.mover - kFirstRigidBody, time);
    const float3 arm = turned(state.orientation, wall.rest);
    self.position = nearest_image(world.physics, state.position + arm);
    self.velocity = velocity_at(state, arm);
    normal = turned(state.orientation, normal);
  }

  __device__ void add(const World& world, const Particle& fluid) {
    const Physics& physics = world.physics;
    const float3 r = nearest_image(physics, self.position - fluid.position);
    const float weight = wendland_shape(clamped_one_minus_q(physics, length_squared(r)));
    const float density = physics.rest_density + fluid.density_offset;
    const float g_dot_r =
        kHasOwnBodyForce ? dot(own_body_force, r) : dot_with_vertical(physics.gravity, r);
    // p_j + rho_j g . r_ij, where the particle stores p_j / rho_j^2.
    const float pressure_here = density * (fluid.pressure_term * density + g_dot_r);
    weighted_pressure += weight * pressure_here;
    total_weight += weight;
    if constexpr (kNeedsVelocity) weighted_velocity = weighted_velocity + weight * fluid.velocity;
  }

  template <class Visit>
  __device__ void for_each_accumulator(Visit visit) {
    visit(weighted_pressure);
    visit(total_weight);
    if constexpr (kNeedsVelocity) visit(weighted_velocity);
  }

  // The velocity that the viscous terms use for this particle. Normal to the wall, it is the wall's
  // own. Along the wall, free slip takes the water's velocity. No slip takes its mirror image, so
  // that the mean of the two, on the wall's surface, is the wall's own.
  [[nodiscard]] __device__ float3 boundary_velocity(const Physics& physics) const {
    if (!kNeedsVelocity || physics.slip == Slip::kPlain || total_weight < 1e-30F)
      return self.velocity;
    const float3 relative = (1.0F / total_weight) * weighted_velocity - self.velocity;
    const float3 tangential = relative - dot(relative, normal) * normal;
    return self.velocity + (physics.slip == Slip::kFree ? 1.0F : -1.0F) * tangential;
  }

  // The pressure is never negative, or else water would stick to the wall.
  [[nodiscard]] __device__ Particle extrapolated_state(const Physics& physics) const {
    const float mean = total_weight > 0.0F ? weighted_pressure / total_weight : 0.0F;
    const float offset = density_offset_at(physics, fmaxf(mean, 0.0F));
    return {self.position, offset, boundary_velocity(physics), pressure_term(physics, offset)};
  }

  __device__ void finish(const World& world, int i) const {
    if constexpr (kStage == Stage::kStart) {
      store(world.particles, i, extrapolated_state(world.physics));
    } else {
      store_midstep(world, i, extrapolated_state(world.physics));
    }
  }
};

}  // namespace spillway::kernels
