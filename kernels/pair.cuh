// The physics: what one neighbour j adds to the acceleration and the density rate of a fluid
// particle i. These are the sums of first.cu, with the same symbols, rearranged to take fewer
// instructions. Every later rung (a version of the force kernel) uses them. The rungs differ only
// in how they find and load the neighbours.
//
// Each term shows its formula first, and then the form that the code computes. All of those forms
// come from writing the gradient of the smoothing kernel as
//     grad W = -K w r_ij,     with the weight w = (1 - q)^3 and the constant K = 5 sigma / h^2.
// The factor m K is the same for every pair. The sums leave it out, and ForceSum::rates() applies
// it once, as physics.gradient_scale. The host works out the other constants in `physics` too.
//
// Names such as kViscous are compile-time constants (options.cuh) that say what the scene uses. All
// of them are false in a plain scene, so skip what they guard on a first reading.
#pragma once

#include "images.cuh"
#include "particle.cuh"
#include "shifting.cuh"
#include "smoothing_kernel.cuh"

namespace spillway::kernels {

// What several terms need to know about the particles i and j.
struct Pair {
  float3 r;       // r_ij = x_i - x_j
  float weight;   // w
  float v_dot_r;  // v_ij . r_ij, which is negative when the particles approach each other

  // A division is slow, so the terms share one:  inverse = 1 / ((rho_i + rho_j) softened).
  // A term that needs only 1 / (rho_i + rho_j) multiplies by `softened` again.
  float softened;  // |r_ij|^2 + 0.01 h^2
  float inverse;

  // There is no test of the distance, since a warp would run both sides of that branch anyway. The
  // weight is zero beyond 2h. For j = i every term is zero, because r_ij, v_ij and rho_i - rho_j
  // are.
  __device__ Pair(const Physics& physics, const Particle& i, const Particle& j)
      : r(nearest_image(physics, i.position - j.position)) {  // changes r only on a periodic axis
    const float r_squared = length_squared(r);
    const float one_minus_q = clamped_one_minus_q(physics, r_squared);
    weight = one_minus_q * one_minus_q * one_minus_q;
    v_dot_r = dot(i.velocity - j.velocity, r);

    // A particle's density_offset is rho - rho_0.
    const float density_sum = (2.0F * physics.rest_density + i.density_offset) + j.density_offset;
    softened = r_squared + physics.softening;
    inverse = 1.0F / (density_sum * softened);
  }
};

// Artificial viscosity (Monaghan 1992).
//     Pi_ij = -alpha c h min(v_ij . r_ij, 0) / (rho_mean (|r_ij|^2 + 0.01 h^2))
//           = -(2 alpha c h) min(v_ij . r_ij, 0) inverse,     since rho_mean = (rho_i + rho_j) / 2
// physics.viscosity is 2 alpha c h.
__device__ inline float artificial_viscosity(const Physics& physics, const Pair& pair) {
  return -(physics.viscosity * (fminf(pair.v_dot_r, 0.0F) * pair.inverse));
}

// The terms of dv_i/dt. They share one sum, because a second float3 would take three more
// registers.
struct Momentum {
  float3 sum = {};  // the acceleration, without g and the factor m K

  // The momentum equation (Monaghan 1992).
  //     dv_i/dt = g - sum_j m (p_i / rho_i^2 + p_j / rho_j^2 + Pi_ij) grad W
  //             = g + m K sum_j (p_i / rho_i^2 + p_j / rho_j^2 + Pi_ij) w r_ij
  // A particle's pressure_term is p / rho^2.
  __device__ void add_pressure(const Physics& physics, const Particle& i, const Particle& j,
                               const Pair& pair) {
    const float pi_ij = artificial_viscosity(physics, pair);
    sum = sum + ((i.pressure_term + j.pressure_term + pi_ij) * pair.weight) * pair.r;
  }

  // Laminar viscosity (Morris, Fox and Zhu 1997): that of a real liquid, whose kinematic viscosity
  // is nu. It adds
  //       sum_j 2 m nu (r_ij . grad W) v_ij / (rho_mean |r_ij|^2)
  //     = m K sum_j (4 nu) w (v_j - v_i) / (rho_i + rho_j)
  // physics.laminar is 4 nu.
  __device__ void add_laminar_viscosity(const Physics& physics, const Particle& i,
                                        const Particle& j, const Pair& pair) {
    const float factor = physics.laminar * pair.weight * pair.softened * pair.inverse;
    sum = sum + factor * (j.velocity - i.velocity);
  }
};

// The continuity equation.
//     drho_i/dt = sum_j m v_ij . grad W + D
//               = -m K sum_j w (v_ij . r_ij) + D
struct Continuity {
  float divergence = 0.0F;  // the sum above: rho_i times the velocity divergence, without m K

  __device__ void add(const Particle& i, const Particle& j, const Pair& pair) {
    // Some scenes give the particles of a fixed wall a velocity, which only the viscosity may use.
    // The wall does not move, so here v_j is zero.
    const float v_dot_r = kWallVelocity && j.is_fixed_wall ? dot(i.velocity, pair.r) : pair.v_dot_r;
    divergence += pair.weight * v_dot_r;
  }
};

// Density diffusion (Molteni and Colagrossi 2009). The hydrostatic difference of the densities is
// taken out (Fourtakas et al. 2019), or else a tank of water at rest would slowly swell.
//     D = 2 delta h c sum_j (m / rho_mean) excess (r_ij . grad W) / |r_ij|^2
//       = m K (4 delta h c) sum_j w (-excess) / (rho_i + rho_j)
//     -excess = rho_j - rho_i + (rho_0 g / c^2) . r_ij
// physics.diffusion is 4 delta h c, and physics.still_water_gradient is rho_0 g / c^2.
struct DensityDiffusion {
  float sum = 0.0F;                  // D, without the factors m K and 4 delta h c
  float3 moving_tank_gradient = {};  // rho_0 g / c^2, where g depends on the place and the time

  __device__ void start(const World& world, const Particle& i) {
    if constexpr (kMovingTank) {
      const Physics& physics = world.physics;
      const float inverse_c_squared = physics.rest_density / (7.0F * physics.stiffness);
      moving_tank_gradient = (physics.rest_density * inverse_c_squared) *
                             times(physics.non_periodic, body_force(world, i.position));
    }
  }

  __device__ void add(const Physics& physics, const Particle& i, const Particle& j,
                      const Pair& pair) {
    const float3 gradient = kMovingTank ? moving_tank_gradient : physics.still_water_gradient;
    const float minus_excess =
        (j.density_offset - i.density_offset) + dot_with_vertical(gradient, pair.r);
    sum += (pair.weight * pair.softened * pair.inverse) * minus_excess;
  }
};

// All the terms of one fluid particle. A thread makes a ForceSum, which lives in registers, calls
// add() for each candidate neighbour, and then calls finish().
struct ForceSum {
  static constexpr bool kIncludesWalls = true;  // tells a rung that wall particles are neighbours

  Particle self;  // particle i
  Momentum momentum;
  Continuity continuity;
  DensityDiffusion diffusion;
  Shifting shifting;  // an optional term; see shifting.cuh

  ForceSum() = default;
  // The rungs make this and WallSum (wall_pressure.cuh) in the same way. Only that needs the index.
  __device__ ForceSum(const World& world, const Particle& particle, int /*index*/)
      : self(particle) {
    diffusion.start(world, self);
  }

  __device__ void add(const World& world, const Particle& other) {
    const Physics& physics = world.physics;
    const Pair pair(physics, self, other);
    momentum.add_pressure(physics, self, other, pair);
    continuity.add(self, other, pair);
    diffusion.add(physics, self, other, pair);
    if constexpr (kViscous) momentum.add_laminar_viscosity(physics, self, other, pair);
    if constexpr (kShifting) shifting.add(physics, other, pair.r, pair.weight);
  }

  // In list.cu, several threads each add a part of the neighbours. This lets them total their sums.
  template <class Visit>
  __device__ void for_each_accumulator(Visit visit) {
    visit(momentum.sum);
    visit(continuity.divergence);
    visit(diffusion.sum);
    if constexpr (kShifting) shifting.for_each_accumulator(visit);
  }

  // Returns (dv_i/dt, drho_i/dt).
  [[nodiscard]] __device__ float4 rates(const World& world) const {
    const Physics& physics = world.physics;
    const float3 acceleration = physics.gravity + physics.gradient_scale * momentum.sum;
    const float density_rate =
        physics.gradient_scale * (physics.diffusion * diffusion.sum - continuity.divergence);
    return with_w(acceleration, density_rate);
  }

  // The rates go to a second set of arrays, `spare`, because the integrator also needs the rates of
  // the step before.
  __device__ void finish(const World& world, int i) const {
    world.spare.rates[i] = rates(world);
    if constexpr (kMovingTank) add_frame_forces(world, self, world.spare.rates[i]);
    if constexpr (kShifting) shifting.finish(world, i, self);
  }
};

}  // namespace spillway::kernels
