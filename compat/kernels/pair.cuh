// The physics: what one neighbour adds to a particle. Every rung of the ladder uses these two sums
// and differs only in how it finds and fetches the neighbours.
//
// The smoothing kernel is Wendland's. With q = distance / support,
//     W = sigma (1 - q)^4 (1 + 4q)     and     grad W = -K (1 - q)^3 offset,
// where K = 20 sigma / support^2. Clamping 1 - q at zero makes both vanish outside the support, so
// there is no branch: a warp would have to run both sides of one anyway. A particle paired with
// itself adds zero to the force, so that needs no test either.
#pragma once

#include "images.cuh"
#include "particle.cuh"
#include "shifting.cuh"

namespace spillway::kernels {

// 1 - q, clamped at zero. The multiply-add can clamp its own result for free, but the compiler
// spends a second instruction on __saturatef(), so this one is written out.
__device__ inline float closeness(const Physics& physics, float distance_squared) {
  float result = 0.0F;
  asm("fma.rn.sat.f32 %0, %1, %2, 1.0;"
      : "=f"(result)
      : "f"(sqrtf(distance_squared)), "f"(-physics.inverse_support));
  return result;
}

// dot(vertical, offset), for a vector that points the way gravity does.
__device__ inline float along_gravity(float3 vertical, float3 offset) {
  return kTiltedGravity ? dot(vertical, offset) : vertical.z * offset.z;
}

// A fluid particle's acceleration and density rate, from its fluid and wall neighbours.
struct ForceSum {
  static constexpr bool kFeelsWalls = true;

  Particle self;
  float3 push = {};
  float expansion = 0.0F;
  float smoothing = 0.0F;
  float3 still_water_gradient = {};
  ShiftSum shift;

  ForceSum() = default;
  __device__ ForceSum(const World& world, const Particle& particle, int /*index*/)
      : self(particle) {
    if constexpr (kMovingTank) {
      const Physics& physics = world.physics;
      const float density_per_pressure = physics.rest_density / (7.0F * physics.stiffness);
      still_water_gradient = (physics.rest_density * density_per_pressure) *
                             times(physics.borne, body_force(world, self.position));
    }
  }

  __device__ void add(const Physics& physics, const Particle& other) {
    const float3 offset = wrapped(physics, self.position - other.position);
    const float distance_squared = length_squared(offset);
    const float near = closeness(physics, distance_squared);
    const float weight = near * near * near;
    float separation = dot(self.velocity - other.velocity, offset);  // < 0: approaching

    // Viscosity divides by both of these, and diffusion by the first. One division serves all.
    const float density_sum =
        (2.0F * physics.rest_density + self.density_offset) + other.density_offset;
    const float softened = distance_squared + physics.softening;
    const float inverse = 1.0F / (density_sum * softened);

    // Momentum: pressure, and Monaghan's artificial viscosity, which resists approach only.
    const float friction = fminf(separation, 0.0F) * inverse;
    const float stress = self.pressure_term + other.pressure_term - physics.viscosity * friction;
    push = push + (stress * weight) * offset;

    // Continuity. A fixed wall may show a velocity, for viscosity's sake, but it goes nowhere.
    if (kWallVelocity && other.is_fixed_wall) separation = dot(self.velocity, offset);
    expansion += weight * separation;

    // Density diffusion (Molteni and Colagrossi 2009). Still water is denser with depth, and only
    // what exceeds that may diffuse (Fourtakas et al. 2019), or a tank at rest would slowly swell.
    const float excess =
        (other.density_offset - self.density_offset) +
        along_gravity(kMovingTank ? still_water_gradient : physics.still_water_gradient, offset);
    smoothing += (weight * softened * inverse) * excess;

    // Laminar viscosity (Morris, Fox and Zhu 1997).
    if constexpr (kViscous) {
      push =
          push + (physics.laminar * weight * softened * inverse) * (other.velocity - self.velocity);
    }
    if constexpr (kShifting) shift.add(physics, other, offset, weight);
  }

  // Factors that all pairs share are applied once, here.
  [[nodiscard]] __device__ float4 rates(const Physics& physics) const {
    return with_w(physics.gravity + physics.gradient_scale * push,
                  physics.gradient_scale * (physics.diffusion * smoothing - expansion));
  }

  __device__ void finish(const World& world, int i) const {
    world.spare.rates[i] = rates(world.physics);
    if constexpr (kMovingTank) add_frame_forces(world, self, world.spare.rates[i]);
    if constexpr (kShifting) shift.finish(world, i, self);
  }
};

// A wall particle's pressure: the weighted mean of what each fluid neighbour's pressure would be at
// the wall particle's depth (Adami, Hu and Adams 2012).
struct WallSum {
  static constexpr bool kFeelsWalls = false;

  Particle self;
  float weighted_pressure = 0.0F;
  float total_weight = 0.0F;
  float3 weighted_velocity = {};
  float3 normal = {};
  float3 head = {};  // the force on a kilogram of water that moves with this wall

  static constexpr bool kOwnHead = kMovingTank || kPeriodic || kBodies;

  WallSum() = default;
  __device__ WallSum(const World& world, const Particle& particle, int i) : self(particle) {
    if constexpr (kOwnHead) head = times(world.physics.borne, body_force(world, self.position));
    if (kWallVelocity && i < world.total_count) {  // a spare thread has no wall, nor may the scene
      const Wall& wall = world.walls[i - world.fluid_count];
      normal = wall.normal;
      self.velocity = wall.velocity;
      if (kBodies && wall.mover >= 0) {
        const double now = world.clock->time;
        self.velocity = at_time(world.script, now,
                                [&](const Moment& m) { return m.movers[wall.mover].velocity; });
        head = head - at_time(world.script, now,
                              [&](const Moment& m) { return m.movers[wall.mover].acceleration; });
      }
    }
  }

  __device__ void add(const Physics& physics, const Particle& fluid) {
    const float3 offset = wrapped(physics, self.position - fluid.position);
    const float near = closeness(physics, length_squared(offset));
    const float weight = near * near * near * near * (5.0F - 4.0F * near);
    const float density = physics.rest_density + fluid.density_offset;
    const float depth = kOwnHead ? dot(head, offset) : along_gravity(physics.gravity, offset);
    const float pressure_here = density * (fluid.pressure_term * density + depth);
    weighted_pressure += weight * pressure_here;
    total_weight += weight;
    if constexpr (kWallVelocity) weighted_velocity = weighted_velocity + weight * fluid.velocity;
  }

  // Across the wall, its own. Along it, the water's for free slip; and for no slip its mirror
  // image, so that halfway between, on the wall's surface, it is the wall's own.
  [[nodiscard]] __device__ float3 shown_velocity(const Physics& physics) const {
    if (!kWallVelocity || physics.slip == Slip::kPlain || total_weight < 1e-30F)
      return self.velocity;
    const float3 relative = (1.0F / total_weight) * weighted_velocity - self.velocity;
    const float3 sliding = relative - dot(relative, normal) * normal;
    return self.velocity + (physics.slip == Slip::kFree ? 1.0F : -1.0F) * sliding;
  }

  // A wall pushes and never pulls, or water would hang from it.
  [[nodiscard]] __device__ Particle wetted(const Physics& physics) const {
    const float mean = total_weight > 0.0F ? weighted_pressure / total_weight : 0.0F;
    const float offset = density_offset_at(physics, fmaxf(mean, 0.0F));
    return {self.position, offset, shown_velocity(physics), pressure_term(physics, offset)};
  }

  __device__ void finish(const World& world, int i) const {
    store(world.particles, i, wetted(world.physics));
  }
};

}  // namespace spillway::kernels
