// Rung 5: lists. Half of what the grid reads is out of reach, and threads with short rows wait for
// those with long ones. A list holds only what was within the support plus a skin, and stays good
// until some particle has moved half the skin. list_build.cu makes them.
//
// With no wasted arithmetic left, fetching becomes the limit. Two ideas cut it:
//   - Several lanes share a list and take consecutive entries. Those are mostly neighbours in
//     memory too, so a warp's load touches few cache lines.
//   - Particles that lie side by side have nearly the same neighbours. A team of them shares one
//     list, and each neighbour fetched is used for all of the team.
#include "cap.cuh"
#include "neighbors.cuh"
#include "pair.cuh"
#include "teams.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

// Lanes swap values with partners ever closer; at the end each holds the total.
__device__ inline void total_over_lanes(float& value) {
#pragma unroll
  for (int distance = kTeamLanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
}

__device__ inline void total_over_lanes(float3& vector) {
  total_over_lanes(vector.x);
  if constexpr (kIs3d) total_over_lanes(vector.y);
  total_over_lanes(vector.z);
}

__device__ inline void total_over_lanes(ForceSum& sum) {
  total_over_lanes(sum.push);
  total_over_lanes(sum.expansion);
  total_over_lanes(sum.smoothing);
  if constexpr (kShifting) {
    total_over_lanes(sum.shift.crowding);
    total_over_lanes(sum.shift.thinning);
    total_over_lanes(sum.shift.fullness);
  }
}

__device__ inline void total_over_lanes(WallSum& sum) {
  total_over_lanes(sum.weighted_pressure);
  total_over_lanes(sum.total_weight);
  if constexpr (kWallVelocity) total_over_lanes(sum.weighted_velocity);
}

// Adds this lane's share of a list to every member of the team.
template <class Sum>
__device__ void add_list(Sum (&members)[kTeamSize], const World& world, uint2 span, int lane) {
  constexpr int kQuads = Sum::kFeelsWalls ? (kNeighborBatch + 3) / 4 : 1;  // int4s in a batch
  const int4* list = world.lists.entries + span.x;
  const int pad = world.total_count;

  // Each entry is read once a step. __ldcs says so, and leaves the caches to the particles.
  const auto read = [&](unsigned at) {
    return at < span.y ? __ldcs(list + at) : int4{pad, pad, pad, pad};
  };

  int4 next = read(lane);
  for (unsigned at = lane; at < span.y;) {
    int4 quad;
    const auto fetch = [&](int k) {
      // Entries come all the way from DRAM. They are called into the L2 cache two turns before
      // they are needed, which costs no register, and loaded one turn before.
      if (k % 4 == 0) {
        quad = next;
        at += kTeamLanes;
        next = read(at);
        if (at + kTeamLanes < span.y)
          asm volatile("prefetch.global.L2 [%0];" ::"l"(list + at + kTeamLanes));
      }
      const int entries[] = {quad.x, quad.y, quad.z, quad.w};
      return FromArrays{world}(entries[k % 4]);
    };
    in_one_batch<4 * kQuads>(fetch, [&](const Particle& other) {
#pragma unroll
      for (Sum& member : members) member.add(world.physics, other);
    });
  }
}

template <class Sum>
__device__ void sum_over_list(const World& world, const League& league) {
  // If the block size is no multiple of the lanes, its last few threads have no team.
  const int teams_per_block = static_cast<int>(blockDim.x) / kTeamLanes;
  const int team_in_block = static_cast<int>(threadIdx.x) / kTeamLanes;
  const int lane = static_cast<int>(threadIdx.x) % kTeamLanes;
  const int team = static_cast<int>(blockIdx.x) * teams_per_block + team_in_block;
  const int first = league.first_particle + team * kTeamSize;
  if (team_in_block == teams_per_block || first >= league.end_particle) return;
  if (world.clock->halt != Halt::kNone) return;

  // A dry wall particle stops here: no fluid will read its pressure. A fluid particle always has
  // itself on its list, unless it was removed.
  const uint2 span = world.lists.span[league.first_team + team];
  if (span.y == 0) return;

  Sum members[kTeamSize];
#pragma unroll
  for (int m = 0; m < kTeamSize; ++m) {
    const int i = first + m;
    members[m] = Sum(world, i < league.end_particle ? load(world.particles, i) : nobody(), i);
  }
  add_list(members, world, span, lane);

  // Each of the first lanes takes one member's result and writes it.
  Sum mine = members[0];
#pragma unroll
  for (int m = 0; m < kTeamSize; ++m) {
    total_over_lanes(members[m]);
    if (lane == m) mine = members[m];
  }
  if (lane < kTeamSize && first + lane < league.end_particle) mine.finish(world, first + lane);
}

extern "C" __global__ void REGISTER_CAP wall_pressure_list(const World world) {
  const WarpTimer timer(world);
  sum_over_list<WallSum>(world, wall_league(world));
}

extern "C" __global__ void REGISTER_CAP forces_list(const World world) {
  const WarpTimer timer(world);
  sum_over_list<ForceSum>(world, fluid_league(world));
}

}  // namespace spillway::kernels
