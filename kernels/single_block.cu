// The single block. A step of 400 particles takes less time than launching its kernels, so when one
// block has a thread for every fluid particle, one launch runs many steps. The state stays in
// shared memory, and __syncthreads() does what the end of a kernel does on the other rungs.
//
// The search is still all pairs, but each particle keeps a list of what it found within the support
// plus a distance called the skin. It searches again only when some particle has moved half the
// skin. This rung runs plain scenes only, which use none of the options for scenes in options.cuh.
#include "cap.cuh"
#include "neighbors.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Particle i's list is column i of a table, so a warp reads consecutive addresses. Row 0 holds
// the count. A column is long enough for every particle, and only its first rows are ever used.
struct NeighborList {
  unsigned short* column;
  long row_length;

  __device__ NeighborList(const World& world, int i)
      : column(world.lists.block_entries + i), row_length(world.all_particles().size()) {}

  __device__ void build(const World& world, const Tile& tile, float3 here,
                        ParticleRange candidates) const {
    const float reach = world.physics.support + world.lists.thickest_skin;
    unsigned short count = 0;
#pragma unroll 4
    for (int j = candidates.begin; j < candidates.end; ++j) {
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
    add_range(sum, world, source, {0, count()});
  }
};

__device__ inline void extrapolate_walls(const World& world, const Tile& tile, bool search) {
  const int first = world.wall_particles().begin + static_cast<int>(threadIdx.x);
  for (int i = first; i < world.wall_particles().end; i += static_cast<int>(blockDim.x)) {
    const NeighborList list(world, i);
    WallSum<Stage::kStart> sum(world, tile(i), i);  // fixed walls are the same at both stages
    if (search) list.build(world, tile, sum.self.position, world.fluid_particles());
    if (list.count() == 0) continue;
    list.add_to(sum, world, tile);
    store(tile.particles, i, sum.extrapolated_state(world.physics));
  }
}

// The leapfrog's second pass. Every thread of the block calls it. The tile holds the midstep until
// the particles have moved.
__device__ inline float4 with_pressure(const World& world, const Clock& clock, const Tile& tile,
                                       const Particle& self, float4 rates) {
  const int i = static_cast<int>(threadIdx.x);
  const bool moves = !is_removed(self.position);
  PressureSum sum(world, at_midstep(world, clock, self, rates.w), i);
  if (moves) store(tile.particles, i, sum.self);
  __syncthreads();  // the midstep is complete
  extrapolate_walls(world, tile, false);
  __syncthreads();
  if (moves) NeighborList(world, i).add_to(sum, world, tile);
  __syncthreads();  // no particle moves while other threads still read the midstep
  return sum.added_to(world, rates);
}

extern "C" __global__ void REGISTER_CAP single_block(const World world) {
  const WarpTimer timer(world);
  __shared__ Clock clock;
  Tile tile(world.all_particles().size());
  const int i = static_cast<int>(threadIdx.x);
  const bool has_particle = i < world.fluid_particles().end;

  tile.stage(
      world, [&](int j) { return load(world.particles, j); }, 0, world.all_particles().size());
  if (i == 0) {
    clock = *world.clock;
    clock.lists_stale = 1;
  }
  Particle self = has_particle ? load(world.particles, i) : padding_particle();
  float4 previous_rates = has_particle ? world.particles.rates[i] : float4{};
  float4 at_build = {};  // where the particle was at the last search, and how far it may move
  __syncthreads();

  for (int step = 0; step < world.request.steps && clock.halt == Halt::kNone; ++step) {
    const bool search = clock.lists_stale != 0;
    extrapolate_walls(world, tile, search);
    __syncthreads();  // wall pressures are ready

    const bool moves = !is_removed(self.position);
    ForceSum sum(world, self, i);
    if (moves) {
      const NeighborList list(world, i);
      if (search) {
        list.build(world, tile, self.position, world.all_particles());
        at_build = with_w(self.position, 0.5F * world.lists.thickest_skin);
      }
      list.add_to(sum, world, tile);
    }
    __syncthreads();  // no particle moves while other threads still read the old positions

    float4 rates = sum.rates(world);
    if constexpr (kLeapfrog) rates = with_pressure(world, clock, tile, self, rates);
    if (moves) {
      self = advanced(world, clock, self, rates, previous_rates, {});
      previous_rates = rates;
      store(tile.particles, i, self);
      take_maxima(clock.extremes, extremes_of(world, self, rates, at_build));
    }
    __syncthreads();  // the extremes are complete
    if (i == 0) end_step(world, clock);
    __syncthreads();  // all threads see the next time step
  }

  if (has_particle) {
    store(world.particles, i, self);
    world.particles.rates[i] = previous_rates;
  }
  if (i == 0) *world.clock = clock;
}

}  // namespace spillway::kernels
