// Loading neighbours: from which memory, and how many at a time.
#pragma once

#include "leapfrog.cuh"

namespace spillway::kernels {

// For zero-copy the same pointers lead to the host's memory, and the same instructions cross the
// PCIe bus. __ldg promises that nothing writes this element while the kernel runs.
__device__ inline float4 read(const float4* array, unsigned long long texture, int j) {
  if constexpr (kReadThroughTexture) return tex1Dfetch<float4>(texture, j);
  return __ldg(&array[j]);
}

// Reads a neighbour from the big arrays, with as much of it as the sum needs.
template <class Sum>
struct FromArrays {
  const World& world;

  __device__ Particle operator()(int j) const {
    Particle particle;
    if constexpr (Sum::kStage == Stage::kStart) {
      particle = unpack(read(world.particles.position, world.position_texture, j),
                        read(world.particles.velocity, world.velocity_texture, j));
    } else {
      particle = unpack_midstep(read(world.spare.position, world.midstep_texture, j));
      if constexpr (!Sum::kIncludesWalls) particle.density_offset = midstep_density(j);
    }
    particle.is_fixed_wall = world.fixed_wall_particles().contains(j);
    particle.is_wall = j >= world.fluid_particles().end;
    return particle;
  }

  // That array ends before the padding particle, whose density does not matter.
  [[nodiscard]] __device__ float midstep_density(int j) const {
    return __ldg(&world.spare.velocity[min(j, world.fluid_particles().end - 1)].w);
  }
};

// Particles in the block's shared memory, whose size the host gives at launch.
struct Tile {
  Particles particles;
  ParticleRange fixed_walls = {};  // as indices into the tile

  __device__ explicit Tile(int capacity) : particles{} {
    extern __shared__ float4 shared_memory[];
    particles.position = shared_memory;
    particles.velocity = shared_memory + capacity;
  }

  // The whole block copies `count` particles, from `first` on. Neighbouring threads read
  // neighbouring addresses. The caller places the barriers.
  template <class Source>
  __device__ void stage(const World& world, Source source, int first, int count) {
    const ParticleRange fixed = world.fixed_wall_particles();
    fixed_walls = {fixed.begin - first, fixed.end - first};
    for (int k = static_cast<int>(threadIdx.x); k < count; k += static_cast<int>(blockDim.x)) {
      store(particles, k, source(first + k));
    }
  }

  __device__ Particle operator()(int k) const {
    Particle particle = load(particles, k);
    particle.is_fixed_wall = fixed_walls.contains(k);
    particle.is_wall = k >= fixed_walls.begin;
    return particle;
  }
};

// Fetches kCount neighbours into a per-thread array, and only then uses them. The loads wait for
// memory together instead of in turn; the cost is 8 registers a neighbour (6 in 2D). Both loops
// are unrolled, because an array can live in registers only if every index is a constant.
template <int kCount, bool kWithFence, class Fetch, class Use>
__device__ void in_one_batch(Fetch fetch, Use use) {
  Particle held[kCount];
#pragma unroll
  for (int k = 0; k < kCount; ++k) held[k] = fetch(k);

  // Without the fence, the compiler moves each load down to its use, and no array exists. It may
  // not move a load past a fence.
  if constexpr (kWithFence) __threadfence_block();

#pragma unroll
  for (int k = 0; k < kCount; ++k) use(held[k]);
}

// Adds source(j) to the sum for each j of the range, in order.
template <class Sum, class Source>
__device__ void add_range(Sum& sum, const World& world, Source source, ParticleRange range) {
  const int begin = range.begin;
  const int end = range.end;
  if constexpr (Sum::kBatch == 1) {
#pragma unroll 4
    for (int j = begin; j < end; ++j) sum.add(world, source(j));
  } else {
    for (int first = begin; first < end; first += Sum::kBatch) {
      const auto fetch = [&](int k) {
        Particle other = source(min(first + k, end - 1));
        if (first + k >= end) other.position.x = kFarAway;  // the last batch may not be full
        return other;
      };
      in_one_batch<Sum::kBatch, true>(fetch, [&](const Particle& other) { sum.add(world, other); });
    }
  }
}

}  // namespace spillway::kernels
