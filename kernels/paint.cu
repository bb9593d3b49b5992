// The picture: each particle's position, and one value for its colour. It runs between steps.
#include "cells.cuh"
#include "images.cuh"
#include "particle.cuh"

namespace spillway::kernels {

// Fluid and wall, without the particle itself. If there is a table, the host has just sorted.
__device__ inline int count_neighbors(const World& world, float3 here) {
  const Physics& physics = world.physics;
  int count = -1;
  const auto count_range = [&](ParticleRange range) {
#pragma unroll 1
    for (int j = range.begin; j < range.end; ++j) {
      const float3 offset = nearest_image(physics, here - xyz(world.particles.position[j]));
      count += length_squared(offset) < physics.support * physics.support ? 1 : 0;
    }
  };
  if (!world.request.is_sorted) {
    count_range(world.all_particles());
    return count;
  }
  for_each_table(world, world.clock->time, here, physics.support, true,
                 [&](const Cells& cells, float3 p, bool is_near) {
#pragma unroll 1
                   for (int row = 0; is_near && row < kRows; ++row)
                     count_range(row_range(cells, {p, p}, physics.support, row));
                 });
  return count;
}

__device__ inline float painted_value(const World& world, const Particle& particle, int i) {
  const Request& request = world.request;
  const int block = i / request.particles_per_block;
  const int thread = i % request.particles_per_block * request.threads_per_particle;
  const int warp = block * request.warps_per_block + thread / kWarpSize;
  const float speed = sqrtf(length_squared(particle.velocity));
  switch (request.paint) {
    case Paint::kSpeed:
      return speed;
    case Paint::kPressure:
      return pressure(world.physics, particle.density_offset);
    case Paint::kDensity:
      return world.physics.rest_density + particle.density_offset;
    case Paint::kBlock:
      return static_cast<float>(block);
    case Paint::kWarp:
      return static_cast<float>(warp);
    case Paint::kSm:
      return request.warps != nullptr ? static_cast<float>(request.warps[warp].sm) : kNoValue;
    case Paint::kMemory:
      return static_cast<float>(i);
    case Paint::kNeighbors:
      return static_cast<float>(count_neighbors(world, particle.position));
    case Paint::kFoam:
      break;
  }
  const float acceleration = sqrtf(length_squared(xyz(world.particles.rates[i])));
  return __saturatef(speed / request.foam_speed) *
         __saturatef(acceleration / request.foam_acceleration);
}

// Each element of the picture is written once, in order, and never read: the one pattern in which
// mapped host memory can be faster than a copy.
extern "C" __global__ void paint(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;

  const Particle particle = load(world.particles, i);
  const float value = is_removed(particle.position) ? 0.0F : painted_value(world, particle, i);
  world.request.picture[i] = with_w(particle.position, value);
}

}  // namespace spillway::kernels
