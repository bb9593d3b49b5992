// One particle in registers, and the equation of state that ties its pressure to its density.
#pragma once

#include "vector.cuh"
#include "world.h"

namespace spillway::kernels {

struct Particle {
  float3 position;
  float density_offset;  // density - rest_density
  float3 velocity;
  float pressure_term;         // pressure / density^2, the form in which the pair term needs it
  bool is_fixed_wall = false;  // not stored: neighbors.cuh works it out from the index
  bool is_wall = false;        // the same

  // In a rough scene, the force kernel finds this in place of the pressure; see eddy_viscosity.cu.
  [[nodiscard]] __device__ float eddy_viscosity() const { return pressure_term; }
};

__device__ inline Particle unpack(float4 position, float4 velocity) {
  return {xyz(position), position.w, xyz(velocity), velocity.w};
}

__device__ inline Particle load(const Particles& particles, int i) {
  return unpack(particles.position[i], particles.velocity[i]);
}

__device__ inline void store(const Particles& particles, int i, const Particle& particle) {
  particles.position[i] = with_w(particle.position, particle.density_offset);
  particles.velocity[i] = with_w(particle.velocity, particle.pressure_term);
}

// Used wherever a thread or a list has no real particle. Its weight in every sum is zero.
__device__ inline Particle padding_particle() { return {{kFarAway, 0.0F, 0.0F}, 0.0F, {}, 0.0F}; }

__device__ inline bool is_removed(float3 position) { return position.x >= kFarAway; }

// Tait's equation of state (Monaghan 1994):  p = B ((rho / rho_0)^7 - 1),  with B = rho_0 c^2 / 7.
// With e = (rho - rho_0) / rho_0, that is B ((1 + e)^7 - 1). e is about 0.001, so computing the
// power and subtracting 1 would lose three digits. Multiplied out, the 1 cancels exactly.
__device__ inline float pressure(const Physics& physics, float density_offset) {
  const float e = density_offset / physics.rest_density;
  return physics.stiffness * e * (7 + e * (21 + e * (35 + e * (35 + e * (21 + e * (7 + e))))));
}

// The same equation, solved for rho - rho_0. log1p and expm1 avoid the same loss.
__device__ inline float density_offset_at(const Physics& physics, float pressure) {
  return physics.rest_density * expm1f(log1pf(pressure / physics.stiffness) / 7);
}

__device__ inline float pressure_term(const Physics& physics, float density_offset) {
  const float density = physics.rest_density + density_offset;
  return pressure(physics, density_offset) / (density * density);
}

}  // namespace spillway::kernels
