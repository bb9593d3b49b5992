// Absorbing zones. They slow the water, so that waves end there instead of being reflected:
//     dv/dt = -rate s^2 v
// s rises from 0 at the start of a zone to 1 at its end. A sudden start would reflect the waves.
#pragma once

#include "parts.h"
#include "vector.cuh"

namespace spillway::kernels {

__device__ inline float absorption_at(const World& world, float3 p) {
  float rate = 0.0F;
  for (int k = 0; k < world.parts->zone_count; ++k) {
    const AbsorbingZone& zone = world.parts->zones[k];
    const float s = __saturatef(dot(zone.gradient, p - zone.start));
    rate += zone.rate * s * s;
  }
  return fminf(rate, world.dissipation.fastest_rate);
}

}  // namespace spillway::kernels
