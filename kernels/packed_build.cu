// Building the packed lists, just after a sort. One thread builds the list of one cluster:
//   1. It tests the candidates, and keeps one bit for each, which says whether it is a neighbour.
//   2. Those bits tell the list's length, so it can take just that much of the list memory.
//   3. It turns the bits into words, and stores a whole chunk at a time.
// The threads of a warp own clusters that lie side by side, so the L1 cache serves most loads.
#include "cells.cuh"
#include "ghosts.cuh"
#include "hit_masks.cuh"
#include "images.cuh"
#include "skin.cuh"
#include "solids.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// So many candidates are loaded together, to wait for memory once instead of for each. It
// divides 32.
constexpr int kCandidateBatch = 4;

// The members from `first` to `end` - 1 are close together, and share one search. That is nearly
// always the whole cluster, but not at the end of a row.
struct MemberGroup {
  const float3 (&members)[kPackedClusterSize];
  int first;
  int end;
  Box box;

  __device__ MemberGroup(const World& world, const float3 (&all)[kPackedClusterSize], int from)
      : members(all), first(from), end(from), box() {
#pragma unroll
    for (int m = 0; m < kPackedClusterSize; ++m) {
      const Box grown = m == first ? Box{members[m], members[m]} : with_point(box, members[m]);
      const float3 size = grown.max - grown.min;
      if (m != end || fmaxf(size.x, fmaxf(size.y, size.z)) >= world.physics.support) continue;
      box = grown;
      ++end;
    }
  }

  // Tests up to 32 candidates. The last one gets the lowest bit of the result.
  [[nodiscard]] __device__ unsigned hits_among(const Physics& physics, const AtBuild& table,
                                               ParticleRange candidates, float own_reach) const {
    unsigned hits[kPackedClusterSize] = {};
    int j = candidates.begin;
#pragma unroll 1
    for (; j < candidates.end; j += kCandidateBatch) {
#pragma unroll
      for (int k = 0; k < kCandidateBatch; ++k) {
        const float4 candidate = table[min(j + k, candidates.end - 1)];
        const float reach = own_reach + candidate.w;
#pragma unroll
        for (int m = 0; m < kPackedClusterSize; ++m) {
          // The sign bit of |r|^2 - reach^2 is the answer, and one instruction shifts it in.
          const float3 r = nearest_image(physics, xyz(candidate) - members[m]);
          const float excess = fmaf(r.x, r.x, fmaf(r.y, r.y, fmaf(r.z, r.z, -reach * reach)));
          hits[m] = hits[m] << 1U | __float_as_uint(excess) >> 31U;
        }
      }
    }
    // The neighbours of earlier members are on the list already.
    unsigned wanted = 0;
#pragma unroll
    for (int m = kPackedClusterSize - 1; m >= 0; --m) {
      if (m < end) wanted = m >= first ? wanted | hits[m] : wanted & ~hits[m];
    }
    return wanted >> (j - candidates.end);  // the last batch may have gone past the end
  }
};

// Searches one table of cells. `box` is the group's, in the coordinates of that table.
__device__ inline void search_table(const World& world, const Cells& cells,
                                    const MemberGroup& group, const Box& box, float own_reach,
                                    HitMasks& masks) {
  const AtBuild table(world, cells);
  const float reach = own_reach + table.largest;
  const int3 low = cell_of(cells, box.min - float3{reach, reach, reach});
  const int3 high = cell_of(cells, box.max + float3{reach, reach, reach});
#pragma unroll 1
  for (int z = low.z; z <= high.z; ++z) {
#pragma unroll 1
    for (int y = low.y; y <= high.y; ++y) {
      const ParticleRange row = range_in_row(cells, box, reach, y, z);
#pragma unroll 1
      for (int begin = row.begin; begin < row.end; begin += 32) {
        const int end = min(begin + 32, row.end);
        masks.add(end - 1, group.hits_among(world.physics, table, {begin, end}, own_reach));
      }
    }
  }
}

// `own_reach` is the support plus the cluster's margin. Each candidate adds its margin to that.
__device__ inline void search(const World& world, const float3 (&members)[kPackedClusterSize],
                              float own_reach, bool is_fluid, HitMasks& masks) {
  const float reach = own_reach + largest_margin(*world.clock);
#pragma unroll 1
  for (int first = 0; first < kPackedClusterSize;) {
    const MemberGroup group(world, members, first);
    first = group.end;
    if (is_removed(group.box.max)) continue;
    const float3 centre = 0.5F * (group.box.min + group.box.max);
    float3 half = group.box.max - centre;
    if constexpr (kRigidBodies) {  // a body's table is turned, so the box must hold at any angle
      const float diagonal = sqrtf(length_squared(half));
      half = {diagonal, kIs3d ? diagonal : 0.0F, diagonal};
    }
    const float radius = reach + fmaxf(half.x, fmaxf(half.y, half.z));
    const bool with_walls = is_fluid && (kManyTables || touches_solid(world.tank, centre, radius));
    for_each_table(world, world.clock->time, centre, radius, with_walls,
                   [&](const Cells& cells, float3 point, bool is_near) {
                     const float3 shift = point - centre;
                     Box box = {group.box.min + shift, group.box.max + shift};
                     if (kRigidBodies && cells.start != world.fluid_cells.start)
                       box = {point - half, point + half};
                     if (is_near) search_table(world, cells, group, box, own_reach, masks);
                   });
  }
}

// Lane k of the cluster reads the words k and k + kPackedClusterLanes, so those two stand together.
__device__ inline void write_chunk(const World& world, unsigned chunk, HitMasks& masks) {
  unsigned words[kWordsPerChunk];
#pragma unroll
  for (unsigned& word : words) word = masks.take_word(world.all_particles().end);
  uint4* quads = reinterpret_cast<uint4*>(world.lists.entries) +
                 static_cast<size_t>(chunk) * (kWordsPerChunk / 4);
#pragma unroll
  for (int k = 0; k < kPackedClusterLanes; k += 2) {
    quads[k / 2] = {words[k], words[k + kPackedClusterLanes], words[k + 1],
                    words[k + 1 + kPackedClusterLanes]};
  }
}

extern "C" __global__ void build_packed_lists(const World world) {
  const WarpTimer timer(world);
  const Lists& lists = world.lists;
  const int cluster = thread_index();
  const int fluid_clusters = packed_clusters_for(world.fluid_particles().size());
  const bool is_fluid = cluster < fluid_clusters;
  const ParticleRange particles = is_fluid ? world.fluid_particles() : world.wall_particles();
  const int first =
      particles.begin + (cluster - (is_fluid ? 0 : fluid_clusters)) * kPackedClusterSize;
  if (first >= particles.end) return;
  if (is_fluid && are_ghosts(world, first, kPackedClusterSize)) return;

  const AtBuild own_table(world, is_fluid);
  float3 members[kPackedClusterSize];
  float margin = 0.0F;
#pragma unroll
  for (int m = 0; m < kPackedClusterSize; ++m) {
    const float4 member = own_table[min(first + m, particles.end - 1)];
    members[m] = xyz(member);
    margin = fmaxf(margin, member.w);
  }

  // One round is nearly always enough. A list with more masks than a thread can keep takes more.
  HitMasks::Storage storage;
  uint2 span = {};
  for (int round = 0, rounds = 1; round < rounds; ++round) {
    HitMasks masks(storage, round);
    search(world, members, world.physics.support + margin, is_fluid, masks);
    if (round == 0) {
      rounds = masks.rounds();
      const unsigned chunks = masks.most_chunks();
      // The order of the lists in memory changes from run to run, but no result depends on it.
      span.x = atomicAdd(&world.clock->fluid_capacity_needed, chunks);
      if (span.x + chunks > lists.fluid_capacity) {
        // No neighbour is ever dropped: the host enlarges the lists, and repeats the step.
        world.clock->halt = Halt::kListsFull;
        return;
      }
    }
    while (masks.has_words()) write_chunk(world, span.x + span.y++, masks);
  }
  lists.span[cluster] = span;
}

}  // namespace spillway::kernels
