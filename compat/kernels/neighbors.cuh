// Fetching neighbours: from where, and how many at a time.
#pragma once

#include "particle.cuh"

namespace spillway::kernels {

// Reads particles from the big arrays. For zero-copy the same pointers lead to the host's memory,
// and the same instructions cross the PCIe bus.
struct FromArrays {
  const World& world;

  __device__ Particle operator()(int j) const {
    Particle particle;
    if constexpr (kReadThroughTexture) {
      particle = unpack(tex1Dfetch<float4>(world.position_texture, j),
                        tex1Dfetch<float4>(world.velocity_texture, j));
    } else {
      // __ldg promises that nothing writes this element while the kernel runs.
      particle = unpack(__ldg(&world.particles.position[j]), __ldg(&world.particles.velocity[j]));
    }
    particle.is_fixed_wall = j >= world.fluid_count && j < world.first_moving_wall;
    return particle;
  }
};

// Particles in the block's shared memory, whose size the host gives at launch.
struct Tile {
  Particles particles;
  int2 fixed_walls = {};  // from x to y - 1

  __device__ explicit Tile(int capacity) : particles{} {
    extern __shared__ float4 shared_memory[];
    particles.position = shared_memory;
    particles.velocity = shared_memory + capacity;
  }

  // The whole block copies `count` particles, from `first` on. Neighbouring threads read
  // neighbouring addresses. The caller places the barriers.
  __device__ void stage(const World& world, int first, int count) {
    fixed_walls = {world.fluid_count - first, world.first_moving_wall - first};
    for (int k = static_cast<int>(threadIdx.x); k < count; k += static_cast<int>(blockDim.x)) {
      store(particles, k, load(world.particles, first + k));
    }
  }

  __device__ Particle operator()(int k) const {
    Particle particle = load(particles, k);
    particle.is_fixed_wall = k >= fixed_walls.x && k < fixed_walls.y;
    return particle;
  }
};

// Fetches kCount neighbours into a per-thread array, and only then uses them. The loads wait for
// memory together instead of in turn; the price is 8 registers a neighbour (6 in 2D). Both loops
// are unrolled, because an array can live in registers only if every index is a constant.
template <int kCount, class Fetch, class Use>
__device__ void in_one_batch(Fetch fetch, Use use) {
  Particle held[kCount];
#pragma unroll
  for (int k = 0; k < kCount; ++k) held[k] = fetch(k);

  // Left alone, the compiler moves each load down to its use, and no array exists. It may not move
  // a load past a fence.
  if constexpr (kNeighborBatch > 1) __threadfence_block();

#pragma unroll
  for (int k = 0; k < kCount; ++k) use(held[k]);
}

// Adds source(begin) to source(end - 1) to the sum, in that order.
template <class Sum, class Source>
__device__ void add_range(Sum& sum, const Physics& physics, Source source, int begin, int end) {
  if constexpr (kNeighborBatch == 1 || !Sum::kFeelsWalls) {
#pragma unroll 4
    for (int j = begin; j < end; ++j) sum.add(physics, source(j));
  } else {
    for (int first = begin; first < end; first += kNeighborBatch) {
      const auto fetch = [&](int k) {
        Particle other = source(min(first + k, end - 1));
        if (first + k >= end) other.position.x = kFarAway;  // the last batch may not be full
        return other;
      };
      in_one_batch<kNeighborBatch>(fetch, [&](const Particle& other) { sum.add(physics, other); });
    }
  }
}

}  // namespace spillway::kernels
