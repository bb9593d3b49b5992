// Where the inlets and the outlets are. inlets.cu and outlets.cu explain how they work.
#pragma once

#include "particle.cuh"
#include "rigid_body.cuh"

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

// In an inlet's buffer, the water quickly takes on the inlet's velocity, whatever the forces are.
__device__ inline void steer_inflow(const World& world, const Particle& particle, float4& rates) {
  for (int k = world.parts->inlet_count - 1; k >= 0; --k) {
    const Inlet& inlet = world.parts->inlets[k];
    if (!contains(inlet.buffer, particle.position, 0.0F)) continue;
    const float3 difference = start_state(world, inlet.body).velocity - particle.velocity;
    rates = with_w(world.dissipation.fastest_rate * difference, rates.w);
  }
}

__device__ inline bool has_left(const World& world, float3 p) {
  bool left = false;
  for (int k = 0; k < world.parts->outlet_count; ++k)
    left |= contains(world.parts->outlets[k].beyond, p, 0.0F);
  return left;
}

}  // namespace spillway::kernels
