// Building the lists, just after a sort. A warp builds one team's list at a time: the lanes first
// find the rows' ranges, a row each, and then test 32 candidates of one row at a time.
//
// A warp's lists go back to back on its own shelf, where a long one can borrow room from a short
// one and no atomics are needed. The warps of a block take turns along the particles, so that at
// any moment they read nearly the same candidates, and the L1 cache serves all but the first.
#include "cells.cuh"
#include "images.cuh"
#include "list_writer.cuh"
#include "particle.cuh"
#include "solids.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

struct Team {
  float3 member[kTeamSize];

  [[nodiscard]] __device__ Box bounds() const {
    Box box = {member[0], member[0]};
#pragma unroll
    for (const float3& p : member) {
      box.min = {fminf(box.min.x, p.x), fminf(box.min.y, p.y), fminf(box.min.z, p.z)};
      box.max = {fmaxf(box.max.x, p.x), fmaxf(box.max.y, p.y), fmaxf(box.max.z, p.z)};
    }
    return box;
  }

  // Whether p is within `reach` of one of the members from `first` to `end` - 1.
  [[nodiscard]] __device__ bool reaches(const Physics& physics, float3 p, float reach, int first,
                                        int end) const {
    bool reached = false;
#pragma unroll
    for (int m = 0; m < kTeamSize; ++m) {
      reached |=
          m >= first && m < end && length_squared(wrapped(physics, p - member[m])) < reach * reach;
    }
    return reached;
  }
};

// Appends the particles near `box` that are `wanted`.
template <class Wanted>
__device__ void search_cells(ListWriter& writer, const World& world, const Cells& cells,
                             const Box& box, float reach, Wanted wanted) {
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  // The highest lane takes the first row, because __clz finds the highest bit in one instruction.
  Range mine = lane < kRows ? row_range(cells, box, reach, kRows - 1 - lane) : Range{};

  // A round takes up to 32 candidates from each row that has any left. Few rows need a second.
  for (; unsigned rows = __ballot_sync(kWholeWarp, mine.begin < mine.end);
       mine.begin += kWarpSize) {
    writer.make_room(__popc(rows) * kWarpSize);
#pragma unroll 1
    do {
      const int row = kWarpSize - 1 - __clz(static_cast<int>(rows));
      rows ^= 1U << row;
      const int j = __shfl_sync(kWholeWarp, mine.begin, row) + lane;
      const int end = __shfl_sync(kWholeWarp, mine.end, row);
      const float3 candidate = xyz(__ldg(&world.particles.position[min(j, end)]));
      writer.append(j, wanted(candidate) && j < end);
    } while (rows != 0);
  }
}

template <class Wanted>
__device__ void search(ListWriter& writer, const World& world, const Box& box, float reach,
                       bool with_walls, Wanted wanted) {
  if constexpr (kManyTables) {  // the box is then a point
    for_each_table(world, box.min, reach, with_walls,
                   [&](const Cells& cells, float3 point, bool is_near) {
                     if (is_near) search_cells(writer, world, cells, {point, point}, reach, wanted);
                   });
  } else {
    search_cells(writer, world, world.fluid_cells, box, reach, wanted);
    if (with_walls) search_cells(writer, world, world.wall_cells, box, reach, wanted);
  }
}

__device__ inline void build_list(ListWriter& writer, const World& world, const Team& team,
                                  float reach, bool with_walls) {
  const Box box = team.bounds();
  const int3 low = cell_of(world.fluid_cells, box.min);
  const int3 high = cell_of(world.fluid_cells, box.max);

  if (!kManyTables && low.y == high.y && low.z == high.z && box.max.x - box.min.x < reach &&
      !is_removed(box.max)) {
    search(writer, world, box, reach, with_walls,
           [&](float3 p) { return team.reaches(world.physics, p, reach, 0, kTeamSize); });
  } else {
    // The team straddles the end of a row, or a gap. Each member adds what those before it lack.
#pragma unroll
    for (int m = 0; m < kTeamSize; ++m) {
      if (is_removed(team.member[m])) continue;
      search(writer, world, {team.member[m], team.member[m]}, reach, with_walls, [&](float3 p) {
        return team.reaches(world.physics, p, reach, m, m + 1) &&
               !team.reaches(world.physics, p, reach, 0, m);
      });
    }
  }
  writer.end_list(world.total_count);
}

__device__ inline Team team_from_lanes(float3 position, int first_lane) {
  Team team;
#pragma unroll
  for (int m = 0; m < kTeamSize; ++m) {
    team.member[m] = {__shfl_sync(kWholeWarp, position.x, first_lane + m),
                      kIs3d ? __shfl_sync(kWholeWarp, position.y, first_lane + m) : 0.0F,
                      __shfl_sync(kWholeWarp, position.z, first_lane + m)};
  }
  return team;
}

extern "C" __global__ void build_lists(const World world) {
  const WarpTimer timer(world);
  __shared__ int buffers[kShelvesPerBlock][ListWriter::kBuffer];
  // The shuffle changes nothing, but it shows the compiler that all lanes hold the same value, and
  // so take the same branches. It would otherwise guard every vote against a divided warp.
  const int warp = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x) / kWarpSize, 0);
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;

  const Lists& lists = world.lists;
  const float reach = world.physics.support + world.clock->skin;
  const int shelf = static_cast<int>(blockIdx.x) * kShelvesPerBlock + warp;
  const int fluid_shelves = shelves_for(world.fluid_count);
  const bool is_fluid = shelf < fluid_shelves;
  const League league = is_fluid ? fluid_league(world) : wall_league(world);
  const auto team_number = [&](int turn) {
    return (static_cast<int>(blockIdx.x) * kTeamsPerShelf + turn) * kShelvesPerBlock + warp;
  };

  // The first lanes each fetch one of the shelf's particles.
  static_assert(kTeamSize * kTeamsPerShelf <= kWarpSize);
  const int i = league.first_particle + lane % kTeamSize +
                (team_number(lane / kTeamSize) - league.first_team) * kTeamSize;
  const bool has_particle = lane < kTeamSize * kTeamsPerShelf && i < league.end_particle;
  const float3 mine = has_particle ? xyz(world.particles.position[i]) : nobody().position;
  if (has_particle && is_fluid) lists.anchor[i] = with_w(mine, 0.0F);
  const unsigned near_wall = __ballot_sync(
      kWholeWarp, is_fluid && (kManyTables || touches_solid(world.tank, mine, reach)));

  const unsigned room = is_fluid ? lists.fluid_room : lists.wall_room;
  const unsigned start =
      is_fluid ? shelf * room : fluid_shelves * lists.fluid_room + (shelf - fluid_shelves) * room;
  ListWriter writer(buffers[warp], lists.entries + start, room);

#pragma unroll 1
  for (int turn = 0; turn < kTeamsPerShelf; ++turn) {
    const bool with_walls = (near_wall >> (turn * kTeamSize)) % (1U << kTeamSize) != 0;
    const unsigned before = writer.size();
    build_list(writer, world, team_from_lanes(mine, turn * kTeamSize), reach, with_walls);
    if (lane == 0) lists.span[team_number(turn)] = {start + before, writer.size() - before};
  }

  // No neighbour is ever dropped: the step halts, and the host makes room and runs it again.
  if (lane == 0 && writer.size() > room) {
    Clock& clock = *world.clock;
    atomicMax(is_fluid ? &clock.fluid_room_needed : &clock.wall_room_needed, writer.size());
    clock.halt = Halt::kListsFull;
  }
}

}  // namespace spillway::kernels
