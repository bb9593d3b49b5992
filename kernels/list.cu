// Rung 5: neighbour lists. Half of the particles that the grid reads are outside the support, and
// threads with short rows wait for those with long ones. A list holds only the particles that were
// within the support plus a margin, called the skin. It stays valid until some particle has moved
// half the skin. list_build.cu builds the lists.
//
// With little wasted arithmetic left, the loads become the limit. Two ideas reduce them:
//   - Several lanes share a list and take consecutive entries. Those particles are mostly next to
//     each other in memory too, so a warp's load touches few cache lines.
//   - Particles that are close together have nearly the same neighbours. A cluster of them shares
//     one list, and each neighbour that is loaded is used for the whole cluster.
#include "cap.cuh"
#include "clusters.cuh"
#include "neighbors.cuh"
#include "sums.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// A butterfly reduction: lanes exchange values with shuffles, and at the end each lane of the
// cluster holds the total.
struct TotalOverLanes {
  __device__ void operator()(float& value) const {
#pragma unroll
    for (int distance = kClusterLanes / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(kWholeWarp, value, distance);
    }
  }

  __device__ void operator()(float3& vector) const {
    (*this)(vector.x);
    if constexpr (kIs3d) (*this)(vector.y);
    (*this)(vector.z);
  }
};

// Adds this lane's share of a list to every member of the cluster.
template <class Sum>
__device__ void add_list(Sum (&members)[kClusterSize], const World& world, uint2 span, int lane) {
  constexpr int kQuads = (Sum::kBatch + 3) / 4;  // int4s in a batch
  const int4* list = world.lists.entries + span.x;
  const int pad = world.all_particles().end;  // the index of the padding particle

  // Each entry is read once a step. __ldcs says so, and leaves the caches to the particles.
  const auto read_quad = [&](unsigned at) {
    return at < span.y ? __ldcs(list + at) : int4{pad, pad, pad, pad};
  };

  int4 next = read_quad(lane);
  for (unsigned at = lane; at < span.y;) {
    int4 quad;
    const auto fetch = [&](int k) {
      // Entries come from DRAM. To hide that latency, they are prefetched into the L2 cache two
      // iterations before their use, which costs no register, and loaded one iteration before.
      if (k % 4 == 0) {
        quad = next;
        at += kClusterLanes;
        next = read_quad(at);
        if (at + kClusterLanes < span.y)
          asm volatile("prefetch.global.L2 [%0];" ::"l"(list + at + kClusterLanes));
      }
      const int entries[] = {quad.x, quad.y, quad.z, quad.w};
      return FromArrays<Sum>{world}(entries[k % 4]);
    };
    in_one_batch<4 * kQuads, (Sum::kBatch > 1)>(fetch, [&](const Particle& other) {
#pragma unroll
      for (Sum& member : members) member.add(world, other);
    });
  }
}

template <class Sum>
__device__ void sum_over_list(const World& world) {
  const WarpTimer timer(world);
  const Clusters clusters = Sum::kIncludesWalls ? fluid_clusters(world) : wall_clusters(world);
  // If the block size is no multiple of the lanes, its last few threads have no cluster.
  const int clusters_per_block = static_cast<int>(blockDim.x) / kClusterLanes;
  const int cluster_in_block = static_cast<int>(threadIdx.x) / kClusterLanes;
  const int lane = static_cast<int>(threadIdx.x) % kClusterLanes;
  const int cluster = static_cast<int>(blockIdx.x) * clusters_per_block + cluster_in_block;
  const int first = clusters.particles.begin + cluster * kClusterSize;
  if (cluster_in_block == clusters_per_block || first >= clusters.particles.end) return;
  if (world.clock->halt != Halt::kNone) return;

  // A wall particle far from the water stops here: no fluid reads its pressure. A fluid particle
  // always has itself on its list, unless it was removed.
  const uint2 span = world.lists.span[clusters.first + cluster];
  if (span.y == 0) return;

  Sum members[kClusterSize];
#pragma unroll
  for (int m = 0; m < kClusterSize; ++m) members[m] = start_sum<Sum>(world, first + m);
  add_list(members, world, span, lane);

  // Each of the first lanes takes one member's result and writes it.
  Sum mine = members[0];
#pragma unroll
  for (int m = 0; m < kClusterSize; ++m) {
    members[m].for_each_accumulator(TotalOverLanes{});
    if (lane == m) mine = members[m];
  }
  // Every lane has read the members, and some sums overwrite their own. A shuffle does not order
  // memory accesses, but __syncwarp() does.
  __syncwarp();
  if (lane < kClusterSize && first + lane < clusters.particles.end)
    mine.finish(world, first + lane);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_list(const World world) {
  sum_over_list<WallSum<Stage::kStart>>(world);
}

extern "C" __global__ void REGISTER_CAP forces_list(const World world) {
  sum_over_list<ForceSum>(world);
}

extern "C" __global__ void REGISTER_CAP midstep_walls_list(const World world) {
  sum_over_list<WallSum<Stage::kMidstep>>(world);
}

extern "C" __global__ void REGISTER_CAP pressure_force_list(const World world) {
  sum_over_list<PressureSum>(world);
}

}  // namespace spillway::kernels
