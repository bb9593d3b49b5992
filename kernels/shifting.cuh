// Particle shifting (Lind et al. 2012; Sun et al. 2017). In a smooth flow, particles line up along
// the streamlines and leave gaps. So each also moves toward a lower particle concentration C:
//     grad C = sum_j (m / rho_0) grad W
//     shifting velocity = -s h c grad C,     where s is the scene's `shifting`.
// As in pair.cuh, grad W = -K weight r_ij, and the sums leave out the factor m K.
//
// The leapfrog finds this term in its first pass, at the same positions as the continuity equation.
// When the shift of a particle cancels its velocity, their changes to its density then cancel too.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

struct Shifting {
  float3 concentration_sum = {};     // sum_j weight r_ij, which points along -grad C
  float3 density_sum = {};           // the same, with all but fixed walls counted twice
  float position_divergence = 0.0F;  // sum_j weight |r_ij|^2

  __device__ void add(const Physics& physics, const Particle& j, float3 r, float weight) {
    concentration_sum = concentration_sum + weight * r;
    density_sum = density_sum + ((j.is_fixed_wall ? 1.0F : 2.0F) * weight) * r;
    position_divergence += weight * fminf(length_squared(r), physics.support * physics.support);
  }

  template <class Visit>
  __device__ void for_each_accumulator(Visit visit) {
    visit(concentration_sum);
    visit(density_sum);
    visit(position_divergence);
  }

  // Corrects the particle's rates, and returns its shifting velocity.
  __device__ float3 finish(const Physics& physics, const Particle& self, float4& rates) const {
    const float scale = physics.gradient_scale / physics.rest_density;
    // The divergence of position equals the dimension where the support is full of particles, and
    // is less at a free surface. Shifting fades out from 98% to 96%, or it would move the surface.
    const float submerged =
        __saturatef((scale * position_divergence / (kIs3d ? 3.0F : 2.0F) - 0.96F) * 50.0F);
    const float3 minus_grad_c = (submerged * scale) * concentration_sum;

    // The particle's own pressure also accelerates it along -grad C, which would slow the flow.
    const float own = kRough ? pressure_term(physics, self.density_offset) : self.pressure_term;
    const float3 own_acceleration = (2.0F * physics.rest_density * own) * minus_grad_c;
    // The move lowers the density of this particle and of its fluid neighbours.
    const float density_loss =
        physics.gradient_scale * physics.shifting * dot(minus_grad_c, density_sum);
    rates = with_w(xyz(rates) - own_acceleration, rates.w - density_loss);
    return physics.shifting * minus_grad_c;
  }
};

}  // namespace spillway::kernels
