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

bool is_ordered(const Context& context, const AccessRecord& earlier, const AccessRecord& now) {
  const BlockOrder& order = context.block->order;
  if (earlier.block == now.block) {
    if (earlier.time < order.barrier || earlier.thread == now.thread) return true;
    if (earlier.thread / kLanes == now.thread / kLanes) {
      const WarpOrder& warp = context.warp->order;
      if (earlier.time < warp.whole_sync) return true;
      const unsigned pair = (earlier.thread % kLanes * kLanes) + (now.thread % kLanes);
      if (!warp.pair_syncs.empty() && earlier.time < warp.pair_syncs[pair]) return true;
    }
  }
  return order.has_polled && is_ordered_by_fence(context, earlier);
}

bool is_same_thread(const AccessRecord& a, const AccessRecord& b) {
  return a.thread == b.thread && a.block == b.block;
}

// An earlier access to other bytes of the word stays in the record, if nothing came in between.
void replace_record(AccessRecord& record, AccessRecord now) {
  if (is_same_thread(record, now) && record.time == now.time && record.kind == now.kind)
    now.bytes |= record.bytes;
  record = now;
}

}  // namespace

void check_for_race(Context& context, const Instruction& instruction, const Region& region,
                    const LaneAccess& access, bool changes_value, WordHistory* history) {
  AccessRecord now{context.block->number,
                   context.block->order.time,
                   static_cast<std::uint16_t>(instruction.line),
                   0,
                   0,
                   0};
  now.thread = context.warp->first_thread + access.lane;
  now.bytes = access.bytes >= 4 ? 15U : ((1U << access.bytes) - 1) << (access.address % 4);
  now.kind = static_cast<unsigned>(access.kind);
  const bool is_write = access.kind == AccessKind::kWrite;
  const auto check = [&](const AccessRecord& earlier) {
    if ((earlier.bytes & now.bytes) != 0 && !is_ordered(context, earlier, now))
      report_race(context, instruction, region, access, earlier);
  };

  for (WordHistory& word : std::span(history, std::max(access.bytes / 4, 1U))) {
    if (!is_write || changes_value) check(word.write);
    for (const AccessRecord& other : word.others) {
      if (other.kind != now.kind) check(other);
    }
    if (is_write) {
      replace_record(word.write, now);
      continue;
    }
    // The first record stays for as long as a later access could still race with it.
    const AccessRecord& first = word.others[0];
    const bool first_is_needed =
        first.bytes != 0 &&
        (first.block != now.block || first.kind != now.kind ||
         (first.thread != now.thread && first.time >= context.block->order.barrier));
    replace_record(word.others[first_is_needed ? 1 : 0], now);
  }
}

void record_barrier(Block& block) { block.order.barrier = ++block.order.time; }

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
