#include "device/virtual/paths.hpp"

#include <algorithm>
#include <ranges>

namespace spillway::vgpu {
namespace {

bool is_at(const Path& path, const Join& join) {
  return path.pc == join.arrived.pc && path.callers.size() == join.arrived.callers.size();
}

// Lets the lanes at a join go on. Returns whether there were any.
bool release(Warp& warp, Join& join) {
  if (join.arrived.lanes == 0) return false;
  warp.paths.push_back(join.arrived);
  join.arrived.lanes = 0;
  return true;
}

}  // namespace

void merge_paths(Warp& warp) {
  for (std::size_t k = 0; k < warp.paths.size(); ++k) {
    Path& path = warp.paths[k];
    for (Path& later : std::span(warp.paths).subspan(k + 1)) {
      if (later.pc == path.pc && later.join == path.join && later.waiting == path.waiting &&
          later.frame == path.frame && later.callers == path.callers)
        path.lanes |= std::exchange(later.lanes, 0);
    }
  }
  std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
}

bool release_any_join(Warp& warp) {
  return std::ranges::any_of(warp.joins | std::views::reverse,
                             [&](Join& join) { return release(warp, join); });
}

void end_lanes(Warp& warp, Mask lanes) {
  warp.alive &= ~lanes;
  for (Join& join : warp.joins) {
    join.expected &= ~lanes;
    if (join.expected == 0) release(warp, join);
  }
}

void expect_at(Warp& warp, Path& path, std::uint32_t pc) {
  if (pc == kNowhere) return;
  if (path.join >= 0) {
    const Path& outer = warp.joins[path.join].arrived;
    if (outer.pc == pc && outer.callers.size() == path.callers.size()) return;
  }
  auto unused = std::ranges::find_if(
      warp.joins, [](const Join& join) { return (join.expected | join.arrived.lanes) == 0; });
  if (unused == warp.joins.end()) unused = warp.joins.emplace(unused);
  unused->expected = path.lanes;
  unused->arrived.pc = pc;
  unused->arrived.join = std::exchange(path.join, static_cast<int>(unused - warp.joins.begin()));
  unused->arrived.frame = path.frame;
  unused->arrived.callers = path.callers;
}

void split_off(Warp& warp, Path& path, Mask lanes, std::uint32_t pc) {
  warp.paths.push_back({pc, lanes, path.join, Waiting::kNo, path.frame, path.callers});
  path.lanes &= ~lanes;
}

void put_back(Warp& warp, Path&& path) {
  if (path.lanes == 0) return;
  if (path.join < 0 || path.waiting != Waiting::kNo || !is_at(path, warp.joins[path.join])) {
    warp.paths.push_back(std::move(path));
    return;
  }
  Join& join = warp.joins[path.join];
  join.arrived.lanes |= path.lanes;
  join.expected &= ~path.lanes;
  if (join.expected == 0) release(warp, join);
}

}  // namespace spillway::vgpu
