// The single block. A step of 400 particles takes less time than launching its kernels, so when one
// block has a thread for every fluid particle, one launch runs many steps. The state stays in
// shared memory, and __syncthreads() does what the end of a kernel does on the other rungs.
//
// The search is still all pairs, but each particle notes down what it found within the support
// plus a skin, and searches again only when some particle has moved half the skin.
// It runs plain scenes only: none of what options.cuh lets a scene add.
#include "cap.cuh"
#include "motion.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Particle i's notes are column i of a table, so a warp reads consecutive addresses. Row 0 holds
// the count. A column is long enough for every particle, and only its top is ever touched.
struct Notes {
  unsigned short* column;
  long row_length;

  __device__ Notes(const World& world, int i)
      : column(world.lists.block_entries + i), row_length(world.total_count) {}

  __device__ void take(const World& world, const Tile& tile, float3 here, int candidates) const {
    const float reach = world.physics.support + world.lists.thickest_skin;
    unsigned short count = 0;
#pragma unroll 4
    for (int j = 0; j < candidates; ++j) {
      if (length_squared(xyz(tile.particles.position[j]) - here) < reach * reach) {
        column[++count * row_length] = static_cast<unsigned short>(j);
      }
    }
    column[0] = count;
  }

  [[nodiscard]] __device__ int count() const { return column[0]; }

  template <class Sum>
  __device__ void add_to(Sum& sum, const World& world, const Tile& tile) const {
    const auto source = [&](int k) { return tile(column[(k + 1) * row_length]); };
    add_range(sum, world.physics, source, 0, count());
  }
};

__device__ inline void wet_walls(const World& world, const Tile& tile, bool search) {
  const int first = world.fluid_count + static_cast<int>(threadIdx.x);
  for (int i = first; i < world.total_count; i += static_cast<int>(blockDim.x)) {
    const Notes notes(world, i);
    WallSum sum(world, tile(i), i);
    if (search) notes.take(world, tile, sum.self.position, world.fluid_count);
    if (notes.count() == 0) continue;
    notes.add_to(sum, world, tile);
    store(tile.particles, i, sum.wetted(world.physics));
  }
}

extern "C" __global__ void REGISTER_CAP single_block(const World world) {
  const WarpTimer timer(world);
  __shared__ Clock clock;
  Tile tile(world.total_count);
  const int i = static_cast<int>(threadIdx.x);
  const bool has_particle = i < world.fluid_count;

  tile.stage(world, 0, world.total_count);
  if (i == 0) {
    clock = *world.clock;
    clock.lists_stale = 1;
  }
  Particle self = has_particle ? load(world.particles, i) : nobody();
  float4 previous_rates = has_particle ? world.particles.rates[i] : float4{};
  float3 anchor = self.position;
  __syncthreads();

  for (int step = 0; step < world.request.steps && clock.halt == Halt::kNone; ++step) {
    const bool search = clock.lists_stale != 0;
    wet_walls(world, tile, search);
    __syncthreads();  // wall pressures are ready

    const bool moves = !is_removed(self.position);
    ForceSum sum(world, self, i);
    if (moves) {
      const Notes notes(world, i);
      if (search) {
        notes.take(world, tile, self.position, world.total_count);
        anchor = self.position;
      }
      notes.add_to(sum, world, tile);
    }
    __syncthreads();  // nobody moves while others still read the old positions

    if (moves) {
      const float4 rates = sum.rates(world.physics);
      self = advanced(world, clock, self, rates, previous_rates, {});
      previous_rates = rates;
      store(tile.particles, i, self);
      raise(clock.extremes, extremes_of(world, self, rates, anchor));
    }
    __syncthreads();  // the extremes are complete
    if (i == 0) end_step(world, clock);
    __syncthreads();  // everyone sees the next time step
  }

  if (has_particle) {
    store(world.particles, i, self);
    world.particles.rates[i] = previous_rates;
  }
  if (i == 0) *world.clock = clock;
}

}  // namespace spillway::kernels
