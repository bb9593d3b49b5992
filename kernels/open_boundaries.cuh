// Where the inlets and the outlets are. inlets.cu and outlets.cu explain how they work.
#pragma once

#include "parts.h"
#include "vector.cuh"

namespace spillway::kernels {

// The flow rises steadily during the ramp.
__device__ inline double speed_at(const Inlet& inlet, double time) {
  return time < inlet.ramp ? inlet.speed * time / inlet.ramp : inlet.speed;
}

__device__ inline double distance_at(const Inlet& inlet, double time) {
  return inlet.speed *
         (time < inlet.ramp ? time * time / (2.0 * inlet.ramp) : time - inlet.ramp / 2.0);
}

// How many layers of particles have entered.
__device__ inline double layers_at(const Inlet& inlet, double time) {
  return floor(distance_at(inlet, time) / inlet.pitch + 0.5);
}

// Null unless p is in a buffer that holds a pressure.
__device__ inline const Outlet* buffer_at(const World& world, float3 p) {
  for (int k = 0; k < world.parts->outlet_count; ++k) {
    const Outlet& outlet = world.parts->outlets[k];
    if (outlet.holds_pressure && contains(outlet.buffer, p, 0.0F)) return &outlet;
  }
  return nullptr;
}

__device__ inline bool has_left(const World& world, float3 p) {
  bool left = false;
  for (int k = 0; k < world.parts->outlet_count; ++k)
    left |= contains(world.parts->outlets[k].beyond, p, 0.0F);
  return left;
}

}  // namespace spillway::kernels
