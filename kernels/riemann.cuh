// Limited Riemann dissipation (Zhang, Hu and Adams 2017). When two particles approach each other at
// the speed u, a pressure rho_mean s u arises between them, as in a collision of two bodies of
// water. There s would be the sound speed c. Here it is limited:
//     s = min(eta u, c)
// The pressure thus grows as u^2. It is tiny in a smooth wave, and large in an impact.
//
// A laminar viscosity does a part of the same work, so that part is subtracted from s.
#pragma once

#include "world.h"

namespace spillway::kernels {

// s u. `softened` is the squared distance, as in pair.cuh.
__device__ inline float riemann_pressure(const World& world, float v_dot_r, float softened) {
  const float u = fmaxf(-v_dot_r, 0.0F) * rsqrtf(softened);
  const float s = world.dissipation.limiter * u - world.dissipation.laminar_speed;
  return fminf(fmaxf(s, 0.0F), world.sound_speed) * u;
}

}  // namespace spillway::kernels
