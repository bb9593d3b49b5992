#include "device/virtual/collectives.hpp"

#include <algorithm>

#include "device/virtual/races.hpp"

namespace spillway::vgpu {
namespace {

// `shape` has the last lane of a segment in its low bits, and from bit 8 on, the bits of a lane's
// number that select its segment. Returns -1 if the source is outside the segment.
[[gnu::always_inline]] inline int shuffle_source(Collective mode, int lane, int value,
                                                 std::uint32_t shape) {
  const auto segment_bits = static_cast<int>(shape >> 8U & 31U);
  const int first = lane & segment_bits;
  const int limit = first | (static_cast<int>(shape & 31U) & ~segment_bits);
  value &= 31;
  if (mode == Collective::kShuffleUp) return lane - value >= limit ? lane - value : -1;
  int source = first | (value & ~segment_bits);
  if (mode == Collective::kShuffleDown) source = lane + value;
  if (mode == Collective::kShuffleXor) source = lane ^ value;
  return source <= limit ? source : -1;
}

std::uint32_t combined(Collective operation, std::uint32_t a, std::uint32_t b) {
  const bool is_less = static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
  switch (operation) {
    case Collective::kAnd:
      return a & b;
    case Collective::kOr:
      return a | b;
    case Collective::kXor:
      return a ^ b;
    case Collective::kMinSigned:
      return is_less ? a : b;
    case Collective::kMaxSigned:
      return is_less ? b : a;
    case Collective::kMinUnsigned:
      return std::min(a, b);
    case Collective::kMaxUnsigned:
      return std::max(a, b);
    default:
      return a + b;
  }
}

[[gnu::always_inline]] inline Mask lanes_that_offer(const Warp& warp, std::uint32_t value) {
  Mask lanes = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    lanes |= static_cast<Mask>(warp.exchange.lanes[lane] == value) << lane;
  return lanes;
}

// What a lane gets whose mask names `members`.
[[gnu::always_inline]] inline std::uint32_t result_over(const Warp& warp, Collective operation,
                                                        Mask members, int lane) {
  if (operation == Collective::kMatch)
    return members & lanes_that_offer(warp, warp.exchange.lanes[lane]);
  if (operation >= Collective::kAdd) {
    std::uint32_t total = warp.exchange.lanes[lane];
    for_lanes(members & ~(1U << lane),
              [&](int other) { total = combined(operation, total, warp.exchange.lanes[other]); });
    return total;
  }
  const Mask votes = members & ~lanes_that_offer(warp, 0);
  if (operation == Collective::kBallot) return votes;
  const bool is_true = operation == Collective::kAny
                           ? votes != 0
                           : votes == members || (operation == Collective::kUniform && votes == 0);
  return is_true ? ~0U : 0U;
}

template <Collective kMode>
[[gnu::always_inline]] inline void find_sources(const Slot& values, const Slot& shapes,
                                                Slot& sources, Slot& is_inside) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const int source =
        shuffle_source(kMode, lane, static_cast<int>(values.lanes[lane]), shapes.lanes[lane]);
    sources.lanes[lane] = source < 0 ? lane : source;
    is_inside.lanes[lane] = source < 0 ? 0U : ~0U;
  }
}

[[gnu::always_inline]] inline void run_shuffle(const Instruction& instruction,
                                               const Context& context) {
  using enum Collective;
  const Warp& warp = *context.warp;
  const Slot& values = *context.read(instruction.inputs[1]);
  const Slot& shapes = *context.read(instruction.inputs[2]);
  const auto mode = static_cast<Collective>(instruction.detail);
  Slot sources;
  Slot is_inside;
  if (mode == kShuffleUp) {
    find_sources<kShuffleUp>(values, shapes, sources, is_inside);
  } else if (mode == kShuffleDown) {
    find_sources<kShuffleDown>(values, shapes, sources, is_inside);
  } else if (mode == kShuffleXor) {
    find_sources<kShuffleXor>(values, shapes, sources, is_inside);
  } else {
    find_sources<kShuffleIndex>(values, shapes, sources, is_inside);
  }
  Slot result;
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::uint32_t from = sources.lanes[lane];
    // CUDA does not define what a lane gets from one that takes no part.
    result.lanes[lane] = warp.exchange.lanes[from] & (0 - (warp.participants >> from & 1U));
  }
  context.write(instruction.outputs[0].slot, result);
  if (instruction.outputs[1].slots != 0) context.write(instruction.outputs[1].slot, is_inside);
}

// Groups of lanes may each name their own mask. A result is computed once for each group.
[[gnu::always_inline]] inline void run_vote(const Instruction& instruction, Context& context) {
  const auto operation = static_cast<Collective>(instruction.detail);
  Warp& warp = *context.warp;
  const Slot& masks = *context.read(instruction.inputs[kMaskInput]);
  Slot results{};
  for (Mask left = context.lanes; left != 0;) {
    const int first = std::countr_zero(left);
    const Mask members = masks.lanes[first] & warp.participants;
    Mask group = 0;
    for (int lane = 0; lane < kLanes; ++lane)
      group |= static_cast<Mask>((masks.lanes[lane] & warp.participants) == members) << lane;
    if (operation == Collective::kMatch) group = 1U << first;
    left &= ~group;
    if (operation == Collective::kSync) {
      record_warp_sync(*context.block, warp, members);
      continue;
    }
    const std::uint32_t result = result_over(warp, operation, members, first);
    for (int lane = 0; lane < kLanes; ++lane)
      results.lanes[lane] = (group >> lane & 1U) != 0 ? result : results.lanes[lane];
  }
  if (instruction.outputs[0].slots != 0) context.write(instruction.outputs[0].slot, results);
}

}  // namespace

void run_collective(const Instruction& instruction, Context& context) {
  if (static_cast<Collective>(instruction.detail) <= Collective::kShuffleXor) {
    call_version<run_shuffle>(context.takes_shortcuts, instruction, context);
  } else {
    call_version<run_vote>(context.takes_shortcuts, instruction, context);
  }
}

void run_barrier(const Instruction& instruction, Context& context) {
  if (instruction.outputs[0].slots == 0) return;
  const Block& block = *context.block;
  const auto kind = static_cast<BarrierResult>(instruction.detail);
  const bool is_true = kind == BarrierResult::kAll
                           ? block.true_at_barrier == block.threads_at_barrier
                           : block.true_at_barrier > 0;
  const std::uint32_t predicate = is_true ? ~0U : 0U;
  Slot result;
  result.lanes.fill(kind == BarrierResult::kCount ? block.true_at_barrier : predicate);
  context.write(instruction.outputs[0].slot, result);
}

}  // namespace spillway::vgpu
