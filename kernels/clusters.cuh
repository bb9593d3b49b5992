// A cluster is a few particles that are next to each other in memory and share one neighbour list.
// The word comes from molecular dynamics (Pall and Hess 2013), and does not mean a thread block
// cluster. This file has what the two rungs with lists share: all but the format of a list.
#pragma once

#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// A butterfly reduction: lanes exchange values with shuffles, and at the end each lane of the
// cluster holds the total.
template <int kLanes>
struct TotalOverLanes {
  __device__ void operator()(float& value) const {
#pragma unroll
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(kWholeWarp, value, distance);
    }
  }

  __device__ void operator()(float3& vector) const {
    (*this)(vector.x);
    if constexpr (kIs3d) (*this)(vector.y);
    (*this)(vector.z);
  }
};

// List::kLanes threads compute one cluster of List::kSize particles. Each lane reads its share of
// the list, and adds every neighbour that it loads to all members.
template <class Sum, class List>
__device__ void sum_over_list(const World& world) {
  const WarpTimer timer(world);
  // If the block size is no multiple of the lanes, its last few threads have no cluster.
  const int clusters_per_block = static_cast<int>(blockDim.x) / List::kLanes;
  const int cluster_in_block = static_cast<int>(threadIdx.x) / List::kLanes;
  const int lane = static_cast<int>(threadIdx.x) % List::kLanes;
  const int cluster = cluster_of_launch<Sum, List::kSize>(
      world, static_cast<int>(blockIdx.x) * clusters_per_block + cluster_in_block);
  const ParticleRange particles = particles_of<Sum>(world);
  const int first = particles.begin + cluster * List::kSize;
  if (cluster_in_block == clusters_per_block || first >= particles.end) return;
  if (world.clock->halt != Halt::kNone) return;

  // A wall particle far from the water stops here: no fluid reads its pressure. A fluid particle
  // always has itself on its list, unless it was removed.
  const uint2 span =
      world.lists.span[cluster + (Sum::kIncludesWalls ? 0 : List::first_wall_cluster(world))];
  if (span.y == 0) return;

  Sum members[List::kSize];
#pragma unroll
  for (int m = 0; m < List::kSize; ++m) members[m] = start_sum<Sum>(world, first + m);
  List::template for_each_neighbor<Sum>(world, span, lane, [&](const Particle& other) {
#pragma unroll
    for (Sum& member : members) member.add(world, other);
  });

  // Each of the first lanes takes one member's result and writes it.
  Sum mine = members[0];
#pragma unroll
  for (int m = 0; m < List::kSize; ++m) {
    members[m].for_each_accumulator(TotalOverLanes<List::kLanes>{});
    if (lane == m) mine = members[m];
  }
  // Every lane has read the members, and some sums overwrite their own. A shuffle does not order
  // memory accesses, but __syncwarp() does.
  __syncwarp();
  if (lane < List::kSize && first + lane < particles.end) mine.finish(world, first + lane);
}

}  // namespace spillway::kernels
