#include "device/virtual/races.hpp"

#include <algorithm>

namespace spillway::vgpu {
namespace {

// Threads can also hand over data with a fence and a flag. The flags are not followed one by one:
// a fence orders all that its block did before it, for every block that has read some flag.
bool is_ordered_by_fence(const Context& context, const AccessRecord& earlier) {
  const Block& block = *context.block;
  if (earlier.block == block.number) return earlier.time < block.order.fence;
  const auto fence = context.grid.fence_times.find(earlier.block);
  return fence != context.grid.fence_times.end() && earlier.time < fence->second;
}

bool is_ordered_by_some_lanes(const WarpOrder& warp, const AccessRecord& earlier,
                              const AccessRecord& now) {
  if (earlier.block != now.block || earlier.warp() != now.warp()) return false;
  const unsigned pair = (earlier.thread() % kLanes * kLanes) + (now.thread() % kLanes);
  return !warp.pair_syncs.empty() && earlier.time < warp.pair_syncs[pair];
}

}  // namespace

void check_for_race(Context& context, const Instruction& instruction, const Region& region,
                    const LaneAccess& access, bool changes_value, WordHistory* history) {
  const RaceRules rules(context);
  const AccessRecord now = RaceRules::record_of(context, instruction, access.kind)
                               .by_later_lane(access.lane)
                               .with_bytes(RaceRules::bytes_of_word(access.address, access.bytes));
  const auto check = [&](const AccessRecord& earlier) {
    if (!rules.may_race(earlier, now) ||
        is_ordered_by_some_lanes(context.warp->order, earlier, now) ||
        (context.block->order.has_polled && is_ordered_by_fence(context, earlier)))
      return;
    context.settled.forget();  // further reads of this word may race too
    report_race(context, instruction, region, access, earlier);
  };

  for (WordHistory& word : std::span(history, std::max(access.bytes / 4, 1U))) {
    if (access.kind == AccessKind::kRead && rules.is_settled(word, now)) continue;
    if (access.kind != AccessKind::kWrite || changes_value) check(word.write);
    for (const AccessRecord& other : word.others) {
      if (other.kind() != access.kind) check(other);
    }
    rules.add(word, now, access.kind);
  }
}

void record_barrier(Block& block) {
  block.order.barrier = ++block.order.time;
  block.order.has_interleaved = false;
}

void record_warp_sync(Block& block, Warp& warp, Mask lanes) {
  const std::uint32_t time = ++block.order.time;
  if ((warp.alive & ~lanes) == 0) {
    warp.order.whole_sync = time;
    return;
  }
  warp.order.pair_syncs.resize(std::size_t{kLanes} * kLanes);
  for_lanes(lanes, [&](int a) {
    for_lanes(lanes, [&](int b) { warp.order.pair_syncs[(a * kLanes) + b] = time; });
  });
}

void record_fence(Context& context, bool is_device_wide) {
  BlockOrder& order = context.block->order;
  order.fence = ++order.time;
  if (!is_device_wide) return;
  context.require_order();
  context.grid.fence_times[context.block->number] = order.fence;
}

}  // namespace spillway::vgpu
