// Sorting the fluid by cell, by counting:
//   1. count_cells    counts each cell's particles,
//   2. CUB's scan     turns the counts into the place where each cell ends,
//   3. fill_cells     moves each particle to its cell in the spare arrays,
//   4. order_cells    moves it back, in order of x within its cell.
// Atomics hand out places in an order that changes from run to run, and float sums depend on their
// order. Step 4 makes the order unique, so that the same settings always give the same bits.
#include "cap.cuh"
#include "cells.cuh"
#include "images.cuh"
#include "skin.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// For lists, the sort uses the position that is predicted a little ahead; skin.cuh says why.
__device__ inline float3 sort_position(const World& world, const Particles& particles, int i) {
  const float3 position = xyz(particles.position[i]);
  if (world.lists.position_at_build == nullptr) return position;
  return nearest_image(world.physics,
                       position + world.clock->lookahead * xyz(particles.velocity[i]));
}

// Removed particles gather in one extra cell, behind all the others.
__device__ inline int sort_key(const Cells& cells, float3 position) {
  return is_removed(position) ? cells.count.x * cells.count.y * cells.count.z
                              : cell_index(cells, cell_of(cells, position));
}

// Returns the count before the change. With inlets or ranks, many particles are removed. Their
// atomics all go to one address and run in turn, so one lane of the warp makes them together.
__device__ inline int change_count(const Cells& cells, float3 position, int change) {
  int* count = &cells.start[sort_key(cells, position)];
  if constexpr (!kInlets && !kSlab) return atomicAdd(count, change);
  if (!is_removed(position)) return atomicAdd(count, change);
  const unsigned lanes = __activemask();
  const int leader = __ffs(static_cast<int>(lanes)) - 1;
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  int before = 0;
  if (lane == leader) before = atomicAdd(count, change * __popc(lanes));
  return __shfl_sync(lanes, before, leader) + change * __popc(lanes & ((1U << lane) - 1));
}

__device__ inline void copy_particle(const Particles& from, int i, const Particles& to, int j) {
  const float4 position = from.position[i];
  const float4 velocity = from.velocity[i];
  const float4 rates = from.rates[i];
  const int id = from.id[i];
  to.position[j] = position;
  to.velocity[j] = velocity;
  to.rates[j] = rates;
  to.id[j] = id;
}

extern "C" __global__ void REGISTER_CAP count_cells(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  if (i >= world.fluid_particles().end || world.clock->halt != Halt::kNone) return;

  change_count(world.fluid_cells, sort_position(world, world.particles, i), 1);
}

// Each cell fills from its end down, which leaves the table holding where it starts.
extern "C" __global__ void REGISTER_CAP fill_cells(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  if (i >= world.fluid_particles().end || world.clock->halt != Halt::kNone) return;

  const int end = change_count(world.fluid_cells, sort_position(world, world.particles, i), -1);
  copy_particle(world.particles, i, world.spare, end - 1);
}

// A cell holds only a few particles, so each one simply counts those that belong before it.
extern "C" __global__ void REGISTER_CAP order_cells(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  if (i >= world.fluid_particles().end || world.clock->halt != Halt::kNone) return;

  const float3 position = sort_position(world, world.spare, i);
  int place = i;
  if (!is_removed(position)) {
    const int* start = &world.fluid_cells.start[sort_key(world.fluid_cells, position)];
    const int id = world.spare.id[i];
    place = start[0];
    for (int j = start[0]; j < start[1]; ++j) {
      const float x = sort_position(world, world.spare, j).x;
      if (x < position.x || (x == position.x && world.spare.id[j] < id)) ++place;
    }
  }
  copy_particle(world.spare, i, world.particles, place);
  if (float4* at_build = world.lists.position_at_build)
    at_build[place] = with_w(position, margin_of(*world.clock, xyz(world.spare.velocity[i])));
}

}  // namespace spillway::kernels
