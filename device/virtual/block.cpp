#include "device/virtual/block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "device/virtual/analysis.hpp"
#include "device/virtual/findings.hpp"
#include "device/virtual/races.hpp"
#include "device/virtual/warp.hpp"

namespace spillway::vgpu {
namespace {

template <class T>
std::uint64_t hash_of(const std::vector<T>& values) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

// Whether the warp has come back to an earlier state while no memory changed.
bool is_repeating(const Context& context, Warp& warp) {
  CycleTest& cycle = warp.cycle;
  if (std::exchange(cycle.memory_version, context.memory_version) != context.memory_version) {
    cycle = {.memory_version = context.memory_version};
    return false;
  }
  if (cycle.is_repeating) return true;
  std::uint64_t hash = hash_of(warp.registers) + (3 * hash_of(warp.local_memory));
  for (const Path& path : warp.paths)
    hash = (hash * 31) + (std::uint64_t{path.pc} << 32U | path.lanes);
  cycle.is_repeating = cycle.longest_age > 0 && hash == cycle.state_hash;
  if (++cycle.age > cycle.longest_age) {
    cycle.state_hash = hash;
    cycle.longest_age = (2 * cycle.longest_age) + 1;
    cycle.age = 0;
  }
  return cycle.is_repeating;
}

constexpr const char* kBarrierAdvice =
    "Every thread of a block must reach the same __syncthreads(). Move it out of the `if` or the "
    "loop whose condition differs between threads.";

// A thread may return before a barrier. But one that has run the code after the barrier, and so
// has gone around it, was not ordered with the others.
void check_ended_threads(Context& context, const Warp& warp, const Path& first,
                         std::uint32_t waiting_thread) {
  const Grid& grid = context.grid;
  std::uint32_t harmless = kNowhere;
  for_lanes(~warp.alive, [&](int lane) {
    const std::uint32_t store = warp.last_store.lanes.at(lane);
    if (store == kNowhere || store == harmless) return;
    if (store < first.pc || !can_reach(grid.code, first.pc, store)) {
      harmless = store;
      return;
    }
    const std::uint32_t number = context.block->number;
    report(context, FindingKind::kDivergentBarrier, grid.code.instructions[first.pc].line,
           fmt::format("T{} waits at this barrier, but {} went past it, to line {}. {}",
                       thread_name(grid, number, waiting_thread).substr(1),
                       thread_name(grid, number, warp.first_thread + lane),
                       grid.code.lines[grid.code.instructions[store].line].line, kBarrierAdvice));
  });
}

bool is_same_barrier(const Path& a, const Path& b) {
  return a.pc == b.pc && a.frame.call_pc == b.frame.call_pc &&
         std::ranges::equal(a.callers, b.callers, {}, &Frame::call_pc, &Frame::call_pc);
}

// Called when every thread that has not ended waits at a barrier.
void complete_barrier(Context& context, Block& block) {
  const Grid& grid = context.grid;
  const Warp& first_warp =
      *std::ranges::find_if(block.warps, [](const Warp& warp) { return warp.alive != 0; });
  const Path& first = first_warp.paths.front();
  const std::uint32_t first_thread = first_warp.first_thread + std::countr_zero(first.lanes);
  block.threads_at_barrier = block.true_at_barrier = 0;
  for (const Warp& warp : block.warps) {
    check_ended_threads(context, warp, first, first_thread);
    block.threads_at_barrier += std::popcount(warp.alive);
    if (grid.code.instructions[first.pc].outputs[0].slots != 0)
      for_lanes(warp.alive,
                [&](int lane) { block.true_at_barrier += warp.exchange.lanes.at(lane) & 1U; });
    for (const Path& path : warp.paths) {
      if (is_same_barrier(path, first)) continue;
      const std::uint32_t other_line = grid.code.instructions[path.pc].line;
      report(context, FindingKind::kDivergentBarrier, grid.code.instructions[first.pc].line,
             fmt::format(
                 "T{} waits at this barrier, but {} waits at another one, from line {}. {}",
                 thread_name(grid, block.number, first_thread).substr(1),
                 thread_name(grid, block.number, warp.first_thread + std::countr_zero(path.lanes)),
                 grid.code.lines[other_line].line, kBarrierAdvice),
             other_line);
    }
  }
  record_barrier(block);
  ++context
        .memory_version;  // the warps' states have changed for another reason than their own steps
  for (Warp& warp : block.warps) {
    context.warp = &warp;
    pass_barrier(context);
  }
}

}  // namespace

void start_block(const Grid& grid, Block& block, std::uint32_t number) {
  block.number = number;
  block.index = grid.launch.grid.index_of(number);
  block.warps.resize((grid.launch.block.count() + kLanes - 1) / kLanes);
  for (std::size_t k = 0; k < block.warps.size(); ++k) start_warp(grid, block.warps[k], k * kLanes);
  block.shared_memory.assign(grid.shared_bytes + kWindowBytes, kPoison);
  if (grid.launch.options.checks) {
    block.is_shared_initialised.assign(grid.shared_bytes, 0);
    block.shared_history.reset(grid.shared_bytes);
  }
  block.order = {};
  block.cycles = 0;
  block.random.seed((grid.launch.options.seed * 2654435761U) + number + 1);
}

Round run_round(Context& context, Block& block) {
  context.block = &block;
  context.settled.forget();
  std::array<std::uint8_t, kLanes> order_of_warps{};
  const std::span order(order_of_warps.data(), block.warps.size());
  std::iota(order.begin(), order.end(), 0);
  if (context.grid.launch.options.seed != 0) std::ranges::shuffle(order, block.random);

  const std::uint64_t version = context.memory_version;
  bool goes_on = false;
  bool polls = false;
  bool all_repeat = true;
  for (const std::uint8_t index : order) {
    context.warp = &block.warps[index];
    if (block.order.has_interleaved) context.settled.forget();  // they are then so for one warp
    const Turn turn = run_turn(context);
    if (turn == Turn::kEnded) continue;
    goes_on = block.order.has_interleaved = true;
    polls = polls || turn == Turn::kPolls;
    all_repeat = is_repeating(context, *context.warp) && all_repeat;
  }
  if (goes_on && all_repeat && version == context.memory_version) return Round::kStuck;
  if (goes_on) return polls ? Round::kPolls : Round::kGoesOn;
  if (std::ranges::all_of(block.warps, [](const Warp& warp) { return warp.alive == 0; }))
    return Round::kEnded;
  complete_barrier(context, block);
  return Round::kGoesOn;
}

void stop_stuck(Context& context, Block& block, bool blocks_wait_to_start) {
  context.block = &block;
  context.warp =
      &*std::ranges::find_if(block.warps, [](const Warp& warp) { return warp.cycle.is_repeating; });
  const Path& path = *std::ranges::find(context.warp->paths, Waiting::kNo, &Path::waiting);
  report(context, FindingKind::kDeadlock, context.warp->loop_line,
         fmt::format(
             "T{} is in a loop that can never end, because no running thread changes what the loop "
             "tests. {}",
             thread_name(context, std::countr_zero(path.lanes)).substr(1),
             blocks_wait_to_start
                 ? "Further blocks start only when these have ended, so a block must not wait for "
                   "a later one. Use two launches."
                 : "Check the loop's condition. If it waits for another thread, check that that "
                   "thread gets to write the value, and read it with an atomic or as volatile."));
  throw Stop{Ending::kTimeout};
}

}  // namespace spillway::vgpu
