#include "device/virtual/warp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "device/virtual/collectives.hpp"
#include "device/virtual/findings.hpp"
#include "device/virtual/frames.hpp"
#include "device/virtual/paths.hpp"

namespace spillway::vgpu {
namespace {

// A turn lasts this many backward branches. One in a loop that only polls counts as several.
constexpr int kTurnLength = 512;
constexpr int kPollingBranch = 128;

[[gnu::always_inline]] inline Mask true_lanes(const Slot& predicate) {
  Mask lanes = 0;
  for (unsigned first = 0; first < kLanes; first += 16) {
    const auto* four = reinterpret_cast<const __m128i*>(&predicate.lanes[first]);
    const __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(four[0], four[1]), _mm_packs_epi32(four[2], four[3]));
    lanes |= static_cast<Mask>(_mm_movemask_epi8(bytes)) << first;
  }
  return lanes;
}

// The lanes whose inputs[0] equals that of the path's first lane.
Mask lanes_like_first(const Context& context, const Instruction& instruction, Mask lanes) {
  const std::uint64_t first = context.read(instruction.inputs[0], std::countr_zero(lanes));
  Mask same = 0;
  for_lanes(lanes, [&](int lane) {
    same |= static_cast<Mask>(context.read(instruction.inputs[0], lane) == first) << lane;
  });
  return same;
}

// The lanes that have not ended, among those that the selected lanes name in their masks.
[[gnu::always_inline]] inline Mask lanes_named(Context& context, const Instruction& instruction) {
  const Slot& masks = *context.read(instruction.inputs[kMaskInput]);
  Mask named = 0;
  Mask omitted = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    named |= masks.lanes[lane] & context.lane_words.lanes[lane];
    omitted |= ~masks.lanes[lane] & 1U << lane;
  }
  if (const Mask strangers = omitted & context.lanes; strangers != 0) {
    const int lane = std::countr_zero(strangers);
    report(context, FindingKind::kDivergentBarrier, instruction.line,
           fmt::format("In {}, a _sync function is called with the mask {:#010x}, which does not "
                       "include the thread's own lane, {}. "
                       "The mask must name every lane that makes the call.",
                       thread_name(context, lane), masks.lanes[lane], lane));
  }
  return named & context.warp->alive;
}

// Runs the instruction at which the path waits, and lets the path go on.
void complete(Context& context, Path& path) {
  const Instruction& instruction = context.grid.code.instructions[path.pc++];
  context.enter(path.frame);
  context.select(path.lanes);
  instruction.run(instruction, context);
  path.waiting = Waiting::kNo;
}

// Paths at collectives of the same kind complete them together, once all their lanes are there.
bool complete_any_collective(Context& context) {
  Warp& warp = *context.warp;
  const auto kind_of = [&](const Path& path) {
    return path.waiting == Waiting::kAtCollective ? context.grid.code.instructions[path.pc].detail
                                                  : kNowhere;
  };
  for (const Path& first : warp.paths) {
    const std::uint32_t kind = kind_of(first);
    if (kind == kNowhere) continue;
    Mask present = 0;
    Mask needed = first.lanes | first.named;
    for (std::size_t round = 0; round < warp.paths.size(); ++round) {
      for (const Path& path : warp.paths) {
        if (kind_of(path) != kind || (path.lanes & needed) == 0) continue;
        present |= path.lanes;
        needed |= path.named;
      }
    }
    if ((needed & warp.alive & ~present) != 0) continue;
    warp.participants = present;
    for (Path& path : warp.paths) {
      if ((path.lanes & present) != 0) complete(context, path);
    }
    merge_paths(warp);
    return true;
  }
  return false;
}

// Lanes that disagree on inputs[0] take turns: the others come back to the same instruction.
void keep_lanes_like_first(Context& context, const Instruction& instruction, Path& path,
                           std::uint32_t reconvergence) {
  const Mask others = path.lanes & ~lanes_like_first(context, instruction, path.lanes);
  if (others == 0) return;
  expect_at(*context.warp, path, reconvergence);
  split_off(*context.warp, path, others, path.pc);
}

// Runs an instruction that changes the path by more than its pc.
void change_path(Context& context, const Instruction& instruction, Path& path, Mask taken) {
  Warp& warp = *context.warp;
  switch (instruction.flow) {
    case Flow::kBranch: {
      expect_at(warp, path, instruction.reconvergence);
      const bool taken_first =
          context.grid.launch.options.seed != 0 && context.block->random() % 2 == 0;
      split_off(warp, path, taken_first ? path.lanes & ~taken : taken,
                taken_first ? path.pc + 1 : instruction.target);
      path.pc = taken_first ? instruction.target : path.pc + 1;
      break;
    }
    case Flow::kIndexedBranch: {
      keep_lanes_like_first(context, instruction, path, instruction.reconvergence);
      const std::vector<std::uint32_t>& table = context.grid.code.branch_tables[instruction.detail];
      const std::uint64_t index = context.read(instruction.inputs[0], std::countr_zero(path.lanes));
      if (index >= table.size())
        stop_unsupported(context, instruction,
                         "a switch whose value the compiler took to be impossible");
      path.pc = table[index];
      break;
    }
    case Flow::kCall:
      if (instruction.inputs[0].slots != 0)
        keep_lanes_like_first(context, instruction, path, path.pc + 1);
      call_function(context, instruction, path);
      break;
    case Flow::kReturn:
      return_from_function(context.grid.code, warp, path);
      break;
    case Flow::kExit:
      end_lanes(warp, std::exchange(path.lanes, 0));
      break;
    default:
      path.waiting =
          instruction.flow == Flow::kBarrier ? Waiting::kAtBarrier : Waiting::kAtCollective;
  }
}

// Offers the lanes' values. Returns whether all the lanes that are named are in this path.
[[gnu::always_inline]] inline bool arrive_at_collective(Context& context,
                                                        const Instruction& instruction,
                                                        Path& path) {
  context.write(context.warp->exchange, *context.read(instruction.inputs[0]));
  if (instruction.flow == Flow::kBarrier) return false;
  path.named = lanes_named(context, instruction);
  context.warp->participants = path.lanes;
  return (path.named & ~path.lanes) == 0;
}

void note_backward_branch(const Context& context, Warp& warp, std::uint32_t line) {
  context.stop_if_asked();
  warp.loop_line = line;
  const bool only_polled =
      std::exchange(warp.has_polled, false) && warp.memory_version == context.memory_version;
  warp.memory_version = context.memory_version;
  warp.turn_left -= only_polled ? kPollingBranch : 1;
  warp.ended_by_polling = only_polled;
}

[[gnu::always_inline]] inline void count_instructions(Context& context, const Instruction& first,
                                                      std::ptrdiff_t count) {
  CountChange* const start = &context.count_changes[context.pc_of(first) - context.grid.first_pc];
  const int lanes = std::popcount(context.lanes);
  start[0] = {start[0].warps + 1, start[0].lanes + lanes};
  start[count] = {start[count].warps - 1, start[count].lanes - lanes};
}

// The interpreter's inner loop. It runs the instructions that have no guard and go on to the next
// one. Returns `end`, or else the first other instruction, which it has counted but not run.
template <bool kIsTraced>
[[gnu::always_inline]] inline const Instruction& run_straight(Context& context,
                                                              const Instruction& first,
                                                              const Instruction* end) {
  std::uint64_t& cycles = context.block->cycles;
  const Instruction* next = &first;
  try {
    for (; next != end; ++next) {
      if constexpr (kIsTraced)
        context.tracer->note_instruction(context.pc_of(*next), context.lanes);
      cycles += kCyclesPerInstruction;
      if (next->flow != Flow::kNext || next->guard.slots != 0) break;
      next->run(*next, context);
    }
  } catch (...) {
    count_instructions(context, first, next + 1 - &first);
    throw;
  }
  count_instructions(context, first, next + (next != end ? 1 : 0) - &first);
  return *next;
}

// Returns when the path splits, waits or ends, or the turn is over.
template <bool kIsTraced>
[[gnu::always_inline]] inline void run_path(Context& context, Path& path) {
  Warp& warp = *context.warp;
  const Instruction* const instructions = context.grid.code.instructions.data();
  const Join* join = path.join >= 0 ? &warp.joins[path.join] : nullptr;
  const std::uint32_t join_pc =
      join != nullptr && join->arrived.callers.size() == path.callers.size() ? join->arrived.pc
                                                                             : kNowhere;
  const Instruction* const join_at = join_pc != kNowhere ? instructions + join_pc : nullptr;
  context.enter(path.frame);
  context.select(path.lanes);

  while (warp.turn_left > 0) {
    const Instruction& instruction =
        run_straight<kIsTraced>(context, instructions[path.pc], join_at);
    path.pc = context.pc_of(instruction);
    if (&instruction == join_at) return;

    Mask lanes = path.lanes;
    if (instruction.guard.slots != 0)
      lanes &=
          true_lanes(*context.read(instruction.guard)) ^ (instruction.is_guard_negated ? ~0U : 0U);
    const bool waits = instruction.flow == Flow::kCollective || instruction.flow == Flow::kBarrier;
    if (instruction.flow == Flow::kBranch && lanes != 0 && instruction.target <= path.pc)
      note_backward_branch(context, warp, instruction.line);
    if (lanes == 0) {
      ++path.pc;
    } else if (instruction.flow == Flow::kBranch && lanes == path.lanes) {
      path.pc = instruction.target;
    } else if (instruction.flow == Flow::kNext ||
               (waits && arrive_at_collective(context, instruction, path))) {
      context.select(lanes);
      instruction.run(instruction, context);
      context.select(path.lanes);
      ++path.pc;
    } else {
      change_path(context, instruction, path, lanes);
      return;
    }
  }
}

[[noreturn]] void stop_at_collective(Context& context, const Path& path) {
  const Mask missing = path.named & context.warp->alive & ~path.lanes;
  report(
      context, FindingKind::kDeadlock, context.grid.code.instructions[path.pc].line,
      fmt::format("In {}, a _sync function waits for lane {}, which its mask names. That lane "
                  "waits somewhere else, so neither can go on. "
                  "Every lane in the mask must make the same call. Move the call out of the `if`, "
                  "or take the mask from __ballot_sync().",
                  thread_name(context, std::countr_zero(path.lanes)), std::countr_zero(missing)));
  throw Stop{Ending::kTimeout};
}

}  // namespace

void start_warp(const Grid& grid, Warp& warp, std::uint32_t first_thread) {
  const auto threads = static_cast<unsigned>(
      std::min<std::uint64_t>(kLanes, grid.launch.block.count() - first_thread));
  warp.first_thread = first_thread;
  warp.alive = ~0U >> (kLanes - threads);
  const Frame frame{static_cast<std::uint32_t>(&grid.kernel - grid.code.functions.data())};
  warp.registers.resize(grid.kernel.slots);
  std::ranges::fill(std::as_writable_bytes(std::span(warp.registers)), std::byte{0});
  warp.local_memory.clear();
  make_room_for(grid.code, warp, frame);
  warp.paths.clear();
  Path& path = warp.paths.emplace_back();
  path.pc = grid.kernel.begin;
  path.lanes = warp.alive;
  path.frame.function = frame.function;
  warp.last_store.lanes.fill(kNowhere);
  warp.order = {};
  warp.turn_left = kTurnLength;
  warp.has_polled = false;
  warp.cycle = {};
}

Turn run_turn(Context& context) {
  Warp& warp = *context.warp;
  const std::optional<WarpChoice>& traced = context.grid.launch.traced;
  const bool is_traced = traced && traced->block == context.block->number &&
                         traced->warp == warp.first_thread / kLanes;
  context.tracer = is_traced ? context.grid.tracer.get() : nullptr;
  context.takes_shortcuts = !is_traced && context.grid.launch.takes_shortcuts && has_avx2();
  while (warp.turn_left > 0) {
    context.stop_if_asked();
    const auto next = std::ranges::find_if(warp.paths | std::views::reverse, [](const Path& path) {
      return path.waiting == Waiting::kNo;
    });
    if (next != warp.paths.rend()) {
      Path path = std::move(*next);
      warp.paths.erase(std::prev(next.base()));
      if (is_traced) {
        call_without_avx2<run_path<true>>(context, path);
      } else {
        call_version<run_path<false>>(context.takes_shortcuts, context, path);
      }
      put_back(warp, std::move(path));
    } else if (!complete_any_collective(context) && !release_any_join(warp)) {
      const auto stuck = std::ranges::find(warp.paths, Waiting::kAtCollective, &Path::waiting);
      if (stuck != warp.paths.end()) stop_at_collective(context, *stuck);
      return Turn::kEnded;
    }
  }
  warp.turn_left = kTurnLength;
  if (!warp.ended_by_polling) return Turn::kGoesOn;
  // The lane that this one waits for may be in the same warp, so every other path gets its turn.
  while (complete_any_collective(context)) {
  }
  if (!warp.paths.empty()) std::ranges::rotate(warp.paths, warp.paths.end() - 1);
  while (release_any_join(warp)) {
  }
  merge_paths(warp);
  return Turn::kPolls;
}

void pass_barrier(Context& context) {
  Warp& warp = *context.warp;
  for (Path& path : warp.paths) complete(context, path);
  merge_paths(warp);
  warp.last_store.lanes.fill(kNowhere);
}

}  // namespace spillway::vgpu
