// Building the lists, just after a sort. A warp builds a shelf: several teams' lists, back to back,
// so that a long list can borrow room from a short one. For each team, the lanes first find the
// rows' ranges, a row each, and then test 32 candidates of one row at a time.
#include "kernels/cells.cuh"
#include "kernels/list_writer.cuh"
#include "kernels/particle.cuh"
#include "kernels/solids.cuh"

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
  [[nodiscard]] __device__ bool reaches(float3 p, float reach, int first, int end) const {
    bool reached = false;
#pragma unroll
    for (int m = 0; m < kTeamSize; ++m) {
      reached |= m >= first && m < end && length_squared(p - member[m]) < reach * reach;
    }
    return reached;
  }
};

// Appends the particles near `box` that are `wanted`.
template <class Wanted>
__device__ void search_cells(ListWriter& writer, const World& world, const Cells& cells,
                             const Box& box, Wanted wanted) {
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  Range mine = lane < kRows ? row_range(cells, box, world.lists.reach, kRows - 1 - lane) : Range{};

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
__device__ void search(ListWriter& writer, const World& world, const Box& box, bool with_walls,
                       Wanted wanted) {
  search_cells(writer, world, world.fluid_cells, box, wanted);
  if (with_walls) search_cells(writer, world, world.wall_cells, box, wanted);
}

// Whether any lane's member of the shelf is within reach of a solid.
__device__ inline bool shelf_is_near_wall(const World& world, float3 position) {
  return __any_sync(kWholeWarp, touches_solid(world.tank, position, world.lists.reach)) != 0;
}

__device__ inline void build_list(ListWriter& writer, const World& world, const Team& team,
                                  bool with_walls) {
  const float reach = world.lists.reach;
  const Box box = team.bounds();
  const int3 low = cell_of(world.fluid_cells, box.min);
  const int3 high = cell_of(world.fluid_cells, box.max);

  if (low.y == high.y && low.z == high.z && box.max.x - box.min.x < reach && !is_removed(box.max)) {
    search(writer, world, box, with_walls,
           [&](float3 p) { return team.reaches(p, reach, 0, kTeamSize); });
  } else {
    // The team straddles the end of a row, or a gap. Each member adds what those before it lack.
#pragma unroll
    for (int m = 0; m < kTeamSize; ++m) {
      if (is_removed(team.member[m])) continue;
      search(writer, world, {team.member[m], team.member[m]}, with_walls, [&](float3 p) {
        return team.reaches(p, reach, m, m + 1) && !team.reaches(p, reach, 0, m);
      });
    }
  }
  writer.end_list(world.total_count);
}

extern "C" __global__ void build_lists(const World world) {
  __shared__ int buffers[kListBuildBlock / kWarpSize][ListWriter::kBuffer];
  // The shuffle changes nothing, but it shows the compiler that all lanes hold the same value, and
  // so take the same branches. It would otherwise guard every vote against a divided warp.
  const int warp_in_block = __shfl_sync(kWholeWarp, static_cast<int>(threadIdx.x) / kWarpSize, 0);
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const int warp = static_cast<int>(blockIdx.x) * (kListBuildBlock / kWarpSize) + warp_in_block;

  const Lists& lists = world.lists;
  const int fluid_shelves = shelves_for(world.fluid_count);
  const bool is_fluid = warp < fluid_shelves;
  const League league = is_fluid ? fluid_league(world) : wall_league(world);
  const int shelf = is_fluid ? warp : warp - fluid_shelves;
  const int first = league.first_particle + shelf * kShelfSize;
  if (first >= league.end_particle) return;

  // Lane k looks after the shelf's particle k.
  static_assert(kShelfSize <= kWarpSize);
  const bool has_particle = lane < kShelfSize && first + lane < league.end_particle;
  const float3 mine =
      has_particle ? xyz(world.particles.position[first + lane]) : nobody().position;
  if (has_particle && is_fluid) lists.anchor[first + lane] = with_w(mine, 0.0F);
  const bool with_walls = is_fluid && shelf_is_near_wall(world, mine);

  const unsigned room = is_fluid ? lists.fluid_room : lists.wall_room;
  const unsigned start = (is_fluid ? 0 : fluid_shelves * lists.fluid_room) + shelf * room;
  ListWriter writer(buffers[warp_in_block], lists.entries + start, room);

#pragma unroll 1
  for (int t = 0; t < kTeamsPerShelf; ++t) {
    Team team;
#pragma unroll
    for (int m = 0; m < kTeamSize; ++m) {
      const int owner = t * kTeamSize + m;
      team.member[m] = {__shfl_sync(kWholeWarp, mine.x, owner),
                        kIs3d ? __shfl_sync(kWholeWarp, mine.y, owner) : 0.0F,
                        __shfl_sync(kWholeWarp, mine.z, owner)};
    }
    const unsigned before = writer.size();
    build_list(writer, world, team, with_walls);
    if (lane == 0) lists.span[warp * kTeamsPerShelf + t] = {start + before, writer.size() - before};
  }

  // No neighbour is ever dropped: the step halts, and the host makes room and runs it again.
  if (lane == 0 && writer.size() > room) {
    Clock& clock = *world.clock;
    atomicMax(is_fluid ? &clock.fluid_room_needed : &clock.wall_room_needed, writer.size());
    clock.halt = Halt::kListsFull;
  }
}

}  // namespace spillway::kernels
