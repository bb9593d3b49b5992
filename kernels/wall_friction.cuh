// The law of the wall. The boundary layer of real water is far thinner than a particle, so a
// measured law gives the shear stress on the wall from the speed U at which the water slides:
//     stress = rho_0 max(C_rough U^2, C_smooth U^1.75)
// Each pair of a fluid and a wall particle stands for a small part of the wall's area, which is
// proportional to its weight. The host has put that factor into the two coefficients.
#pragma once

#include "vector.cuh"
#include "world.h"

namespace spillway::kernels {

// The stress over U, in the units of the sums of pair.cuh. U^0.75 is two square roots.
__device__ inline float wall_drag(const Dissipation& constants, float3 sliding) {
  const float speed = sqrtf(length_squared(sliding));
  return fmaxf(constants.rough_friction * speed,
               constants.smooth_friction * sqrtf(speed * sqrtf(speed)));
}

}  // namespace spillway::kernels
