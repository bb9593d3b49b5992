// The physics: what one neighbour j adds to the acceleration and the density rate of a fluid
// particle i. These are the sums of first.cu, with the same symbols, rearranged to take fewer
// instructions. Every other rung uses them, and has its own way to find and load the neighbours.
//
// Each term shows its formula first, and then the form that the code computes. All of those forms
// come from writing the gradient of the smoothing kernel as
//     grad W = -K weight r_ij,     with weight = (1 - q)^3 and the constant K = 5 sigma / h^2.
// The factor m K is the same for every pair. The sums leave it out, and ForceSum::rates() applies
// it once, as physics.gradient_scale.
//
// The leapfrog (leapfrog.cuh) adds the pressure force in a second pass, so with kLeapfrog a
// ForceSum leaves that term out.
//
// A World (world.h) holds all the arrays and constants of a simulation. Its member `physics` holds
// the constants of the equations, which the host has worked out.
//
// Names such as kViscous and kShifting are compile-time options (options.cuh), for physics that
// only some simulations use. On a first reading, take all of them but kLeapfrog as false.
#pragma once

#include "absorption.cuh"
#include "images.cuh"
#include "leapfrog.cuh"
#include "riemann.cuh"
#include "shifting.cuh"
#include "smoothing_kernel.cuh"
#include "wall_friction.cuh"

namespace spillway::kernels {

// Where particle j is, as seen from particle i.
struct Separation {
  float3 r;  // r_ij = x_i - x_j
  float r_squared;
  float weight;  // (1 - q)^3

  // first.cu skips distant particles with an `if`. That saves little, because the 32 threads of a
  // warp run together, and all of them wait if one has a neighbour. Here the weight is simply zero
  // beyond 2h. For j = i every term is zero too, since r_ij = 0, v_ij = 0 and rho_i - rho_j = 0.
  // Along a periodic axis, water that leaves one side of the tank comes in at the other side.
  // nearest_image() then takes the shorter of the two ways from j to i. Elsewhere it does nothing.
  __device__ Separation(const Physics& physics, const Particle& i, const Particle& j)
      : r(nearest_image(physics, i.position - j.position)), r_squared(length_squared(r)) {
    const float one_minus_q = clamped_one_minus_q(physics, r_squared);  // max(1 - q, 0)
    weight = one_minus_q * one_minus_q * one_minus_q;
  }
};

// What else several terms need to know about the two particles.
struct Pair : Separation {
  float v_dot_r;   // v_ij . r_ij, which is negative when the particles approach each other
  float softened;  // |r_ij|^2 + 0.01 h^2, which is never zero. physics.softening is 0.01 h^2.

  // A division is slow, so the terms share this one:  weight / ((rho_i + rho_j) * softened).
  // A term that needs only weight / (rho_i + rho_j) takes softened * quotient.
  float quotient;

  __device__ Pair(const Physics& physics, const Particle& i, const Particle& j)
      : Separation(physics, i, j),
        v_dot_r(dot(i.velocity - j.velocity, r)),
        softened(r_squared + physics.softening) {
    // A particle's density_offset is rho - rho_0.
    const float density_sum = (2.0F * physics.rest_density + i.density_offset) + j.density_offset;
    quotient = weight * (1.0F / (density_sum * softened));
  }
};

// The momentum equation (Monaghan 1992).
//     dv_i/dt = g - sum_j m (p_i / rho_i^2 + p_j / rho_j^2 + Pi_ij) grad W
//             = g + m K sum_j (p_i / rho_i^2 + p_j / rho_j^2 + Pi_ij) weight r_ij
// This is the pressure's part of the factor before r_ij. A particle's pressure_term is p / rho^2.
__device__ inline float pressure_factor(const Particle& i, const Particle& j,
                                        const Separation& pair) {
  return (i.pressure_term + j.pressure_term) * pair.weight;
}

// And this is the part of the artificial viscosity (Monaghan 1992).
//     Pi_ij        = -alpha c h min(v_ij . r_ij, 0) / (rho_mean (|r_ij|^2 + 0.01 h^2))
//     Pi_ij weight = -(2 alpha c h) min(v_ij . r_ij, 0) quotient
// Here rho_mean = (rho_i + rho_j) / 2, and physics.viscosity is 2 alpha c h.
__device__ inline float artificial_viscosity(const Physics& physics, const Pair& pair) {
  return -(physics.viscosity * (fminf(pair.v_dot_r, 0.0F) * pair.quotient));
}

// The terms of dv_i/dt. They share one sum, because each further float takes a register, and the
// more registers a thread needs, the fewer threads the GPU can run at once.
struct Momentum {
  float3 sum = {};  // the acceleration, without g and the factor m K

  __device__ void add(const World& world, const Particle& i, const Particle& j, const Pair& pair) {
    if (kWallLaw && j.is_wall) {  // the wall's friction takes the place of the viscosity
      const float3 sliding = i.velocity - j.velocity;
      sum = sum - (pair.weight * wall_drag(world.dissipation, sliding)) * sliding;
      return;
    }
    float factor = artificial_viscosity(world.physics, pair);
    if (kRiemann && !j.is_wall) {  // Pi_ij gains s u / rho_mean
      factor += riemann_pressure(world, pair.v_dot_r, pair.softened) *
                (2.0F * pair.softened * pair.quotient);
    }
    if constexpr (!kLeapfrog) factor += pressure_factor(i, j, pair);
    sum = sum + factor * pair.r;
  }

  // Laminar viscosity (Morris, Fox and Zhu 1997) is the real friction in a liquid. Its strength is
  // nu, the kinematic viscosity, which is large for honey. This term adds
  //       sum_j 2 m nu (r_ij . grad W) v_ij / (rho_mean |r_ij|^2)
  //     = m K sum_j (4 nu) weight (v_j - v_i) / (rho_i + rho_j)
  // physics.laminar is 4 nu. Over a rough bed, nu gains the mean of the two eddy viscosities.
  //
  // That form gives a wave only half of its true damping, because its stress at a free surface is
  // wrong. The central form (Monaghan and Gingold 1983) is right there too. It keeps only the part
  // of v_j - v_i along r_ij, and multiplies it by the dimension plus 2.
  __device__ void add_laminar_viscosity(const Physics& physics, const Particle& i,
                                        const Particle& j, const Pair& pair) {
    float four_nu = physics.laminar;
    if (kRough && !j.is_wall) four_nu += 2.0F * (i.eddy_viscosity() + j.eddy_viscosity());
    float3 difference = j.velocity - i.velocity;
    if constexpr (kCentralViscosity) {
      const float r_squared = fmaxf(pair.r_squared, 1e-4F * physics.softening);
      difference = ((kIs3d ? -5.0F : -4.0F) * pair.v_dot_r / r_squared) * pair.r;
    }
    sum = sum + (four_nu * (pair.softened * pair.quotient)) * difference;
  }
};

// The continuity equation.
//     drho_i/dt = sum_j m v_ij . grad W
//               = -m K sum_j weight (v_ij . r_ij)
struct Continuity {
  // sum_j weight (v_ij . r_ij). It is proportional to the divergence of the velocity, which is
  // positive where the water spreads out.
  float divergence = 0.0F;

  __device__ void add(const Particle& i, const Particle& j, const Pair& pair) {
    // To set the friction of a fixed wall, wall_pressure.cuh may store a velocity in its particles.
    // That value is for the viscous terms only. The wall really is at rest, so here v_j = 0.
    const float v_dot_r = kWallVelocity && j.is_fixed_wall ? dot(i.velocity, pair.r) : pair.v_dot_r;
    divergence += pair.weight * v_dot_r;
  }
};

// Density diffusion (Molteni and Colagrossi 2009) adds D to drho_i/dt. As in first.cu, it evens out
// only the excess over the hydrostatic difference of the densities (Fourtakas et al. 2019).
//     D = 2 delta h c sum_j (m / rho_mean) excess (r_ij . grad W) / |r_ij|^2
//       = m K (4 delta h c) sum_j weight (-excess) / (rho_i + rho_j)
//     -excess = rho_j - rho_i + (rho_0 g / c^2) . r_ij
// physics.diffusion is 4 delta h c, and physics.still_water_gradient is rho_0 g / c^2.
//
// Density that diffuses into a wall is lost, so in a long run the water slowly shrinks. With
// kFluidDiffusion, it diffuses only between fluid particles.
struct DensityDiffusion {
  float sum = 0.0F;                  // D, without the factors m K and 4 delta h c
  float3 moving_tank_gradient = {};  // takes the place of still_water_gradient in a moving tank

  __device__ void start(const World& world, const Particle& i) {
    if constexpr (kMovingTank) moving_tank_gradient = still_water_gradient_at(world, i.position);
  }

  __device__ void add(const Physics& physics, const Particle& i, const Particle& j,
                      const Pair& pair) {
    if (kFluidDiffusion && j.is_wall) return;
    const float3 gradient = kMovingTank ? moving_tank_gradient : physics.still_water_gradient;
    // dot_with_vertical() is dot(), without the products for x and y when gravity is along z.
    const float minus_excess =
        (j.density_offset - i.density_offset) + dot_with_vertical(gradient, pair.r);
    sum += (pair.softened * pair.quotient) * minus_excess;
  }
};

// All the terms of one fluid particle. A thread makes a ForceSum, calls add() for each particle
// that may be within 2h, and then calls finish().
struct ForceSum {
  static constexpr Stage kStage = Stage::kStart;
  static constexpr bool kIncludesWalls = true;   // tells a rung that wall particles are neighbours
  static constexpr int kBatch = kNeighborBatch;  // how many neighbours it loads at a time

  Particle self;  // particle i
  Momentum momentum;
  Continuity continuity;
  DensityDiffusion diffusion;
  Shifting shifting;  // an optional term that keeps the particles evenly spaced

  ForceSum() = default;
  // The index is unused. It is here so that a rung can make every sum of sums.cuh with the
  // same code.
  __device__ ForceSum(const World& world, const Particle& particle, int /*index*/)
      : self(particle) {
    diffusion.start(world, self);
  }

  __device__ void add(const World& world, const Particle& other) {
    const Physics& physics = world.physics;
    const Pair pair(physics, self, other);
    momentum.add(world, self, other, pair);
    continuity.add(self, other, pair);
    diffusion.add(physics, self, other, pair);
    if constexpr (kViscous || kRough) momentum.add_laminar_viscosity(physics, self, other, pair);
    if constexpr (kShifting) shifting.add(physics, other, pair.r, pair.weight);
  }

  // Calls visit() on each running sum. In list.cu, several threads each add a part of the
  // neighbours, and then use this function to add their results together.
  template <class Visit>
  __device__ void for_each_accumulator(Visit visit) {
    visit(momentum.sum);
    visit(continuity.divergence);
    visit(diffusion.sum);
    if constexpr (kShifting) shifting.for_each_accumulator(visit);
  }

  // Returns a float4, with dv_i/dt in .x, .y and .z, and drho_i/dt in .w.
  [[nodiscard]] __device__ float4 rates(const World& world) const {
    const Physics& physics = world.physics;
    float3 acceleration = physics.gravity + physics.gradient_scale * momentum.sum;
    if constexpr (kAbsorbing)
      acceleration = acceleration - absorption_at(world, self.position) * self.velocity;
    const float density_rate =
        physics.gradient_scale * (physics.diffusion * diffusion.sum - continuity.divergence);
    return with_w(acceleration, density_rate);
  }

  // The results go to a second set of arrays, `spare`, because other threads still read the first.
  __device__ void finish(const World& world, int index) const {
    float4 found = rates(world);
    if constexpr (kMovingTank && !kLeapfrog)
      add_tank_motion(world, world.clock->time, self.position, self.velocity, found);
    const float3 shift = kShifting ? shifting.finish(world.physics, self, found) : float3{};
    if constexpr (kLeapfrog) {
      store_midstep(world, index, at_midstep(world, *world.clock, self, found.w), shift);
    } else if constexpr (kShifting) {
      world.spare.velocity[index] = with_w(shift, 0.0F);
    }
    world.spare.rates[index] = found;
  }
};

}  // namespace spillway::kernels
