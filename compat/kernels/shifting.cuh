// Particle shifting: a small velocity of its own moves each particle out of clumps (Sun et al.
// 2017). Smooth flows need it, since their particles line up along the streamlines.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

struct ShiftSum {
  float3 crowding = {};   // points away from where neighbours are densest
  float3 thinning = {};   // the same, with all but fixed walls counted twice
  float fullness = 0.0F;  // for the divergence of position, which is 2 or 3 in full support

  __device__ void add(const Physics& physics, const Particle& other, float3 offset, float weight) {
    crowding = crowding + weight * offset;
    thinning = thinning + ((other.is_fixed_wall ? 1.0F : 2.0F) * weight) * offset;
    fullness += weight * fminf(length_squared(offset), physics.support * physics.support);
  }

  // Leaves the shift for the integrator, and amends the particle's rates.
  __device__ void finish(const World& world, int i, const Particle& self) const {
    const Physics& physics = world.physics;
    const float scale = physics.gradient_scale / physics.rest_density;
    // It stops where the support is under 96% full, or it would push a free surface out.
    const float submerged = __saturatef((scale * fullness / (kIs3d ? 3.0F : 2.0F) - 0.96F) * 50.0F);
    const float3 away = (submerged * scale) * crowding;
    world.spare.velocity[i] = with_w(physics.shifting * away, 0.0F);

    // Its own pressure pushes it out of the clump too, but that push also brakes the flow.
    const float3 own_push = (2.0F * physics.rest_density * self.pressure_term) * away;
    // Continuity saw the clump form, here and in the neighbours, and must see it part.
    const float parting = physics.gradient_scale * physics.shifting * dot(away, thinning);
    float4& rates = world.spare.rates[i];
    rates = with_w(xyz(rates) - own_push, rates.w - parting);
  }
};

}  // namespace spillway::kernels
