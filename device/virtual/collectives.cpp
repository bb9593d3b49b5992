#include "device/virtual/collectives.hpp"

#include <algorithm>

#include "device/virtual/races.hpp"

namespace spillway::vgpu {
namespace {

// `shape` has the last lane of a segment in its low bits, and from bit 8 on, the bits of a lane's
// number that select its segment. Returns -1 if the source is outside the segment.
int shuffle_source(Collective mode, int lane, int value, std::uint32_t shape) {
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

Mask lanes_that_offer(const Warp& warp, std::uint32_t value) {
  Mask lanes = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    lanes |= static_cast<Mask>(warp.exchange.lanes[lane] == value) << lane;
  return lanes;
}

// What a lane gets whose mask names `members`.
std::uint32_t result_over(const Warp& warp, Collective operation, Mask members, int lane) {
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

void run_shuffle(const Instruction& instruction, const Context& context) {
  const Warp& warp = *context.warp;
  const Slot& values = *context.read(instruction.inputs[1]);
  const Slot& shapes = *context.read(instruction.inputs[2]);
  Slot result{};
  Slot is_inside{};
  for_lanes(context.lanes, [&](int lane) {
    const int source = shuffle_source(static_cast<Collective>(instruction.detail), lane,
                                      static_cast<int>(values.lanes[lane]), shapes.lanes[lane]);
    const int from = source < 0 ? lane : source;
    // CUDA does not define what a lane gets from one that takes no part.
    result.lanes[lane] = (warp.participants >> from & 1U) != 0 ? warp.exchange.lanes[from] : 0;
    is_inside.lanes[lane] = source < 0 ? 0U : ~0U;
  });
  context.write(instruction.outputs[0].slot, result);
  if (instruction.outputs[1].slots != 0) context.write(instruction.outputs[1].slot, is_inside);
}

}  // namespace

void run_collective(const Instruction& instruction, Context& context) {
  const auto operation = static_cast<Collective>(instruction.detail);
  if (operation <= Collective::kShuffleXor) {
    run_shuffle(instruction, context);
    return;
  }
  // Groups of lanes may each name their own mask. A result is computed once for each group.
  Warp& warp = *context.warp;
  const Slot masks = *context.read(instruction.inputs[kMaskInput]);
  Mask group = 0;
  std::uint32_t result = 0;
  for_lanes(context.lanes, [&](int lane) {
    const Mask members = masks.lanes[lane] & warp.participants;
    if (std::exchange(group, members) != members || operation == Collective::kMatch) {
      if (operation == Collective::kSync) {
        record_warp_sync(*context.block, warp, members);
      } else {
        result = result_over(warp, operation, members, lane);
      }
    }
    context.write(instruction.outputs[0], lane, result);
  });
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
