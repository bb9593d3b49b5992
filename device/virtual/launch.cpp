#include "device/virtual/launch.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <list>
#include <numeric>

#include "base/assert.hpp"
#include "device/virtual/block.hpp"

namespace spillway::vgpu {
namespace {

// Starting host threads costs more than it saves for a smaller launch with no loop.
constexpr std::uint64_t kFewestThreadsForParallel = 2048;
// The cause of a race, such as a divergent barrier, may be found a little later than the race.
constexpr int kRoundsAfterFinding = 12;

// The kernel, and every function that it may call.
std::set<std::uint32_t> functions_used_by(const Code& code, const Function& kernel) {
  std::vector<std::uint32_t> open = {static_cast<std::uint32_t>(&kernel - code.functions.data())};
  std::set<std::uint32_t> used(open.begin(), open.end());
  while (!open.empty()) {
    const Function& function = code.functions[open.back()];
    open.pop_back();
    for (std::uint32_t pc = function.begin; pc < function.end; ++pc) {
      if (code.instructions[pc].flow != Flow::kCall) continue;
      const std::uint32_t callee = code.calls[code.instructions[pc].detail].function;
      for (std::uint32_t k = 0; k < code.functions.size(); ++k) {
        const bool may_be_called = callee == kNowhere ? !code.functions[k].is_kernel : k == callee;
        if (may_be_called && used.insert(k).second) open.push_back(k);
      }
    }
  }
  return used;
}

bool is_worth_host_threads(const Code& code, const Function& kernel, const Launch& launch) {
  if (launch.options.host_threads <= 1 || launch.grid.count() == 1) return false;
  if (launch.grid.count() * launch.block.count() >= kFewestThreadsForParallel) return true;
  for (std::uint32_t pc = kernel.begin; pc < kernel.end; ++pc) {
    const Instruction& instruction = code.instructions[pc];
    if (instruction.flow == Flow::kCall || instruction.target <= pc) return true;
  }
  return false;
}

void lay_out(Grid& grid) {
  grid.shared_offsets.assign(grid.code.shared_variables.size(), kNowhere);
  for (const std::uint32_t function : functions_used_by(grid.code, grid.kernel)) {
    grid.first_pc = std::min(grid.first_pc, grid.code.functions[function].begin);
    grid.end_pc = std::max(grid.end_pc, grid.code.functions[function].end);
    for (const std::uint32_t index : grid.code.functions[function].shared_variables) {
      if (grid.shared_offsets[index] != kNowhere) continue;
      const std::uint64_t bytes = index == AddressSpace::kDynamicSharedIndex
                                      ? grid.launch.dynamic_shared_bytes
                                      : grid.code.shared_variables[index]->bytes;
      grid.shared_offsets[index] =
          std::exchange(grid.shared_bytes, grid.shared_bytes + ((bytes + 15) / 16 * 16));
    }
  }
  grid.thread_indices.resize((grid.launch.block.count() + kLanes - 1) / kLanes);
  for (std::uint32_t thread = 0; thread < grid.launch.block.count(); ++thread) {
    const std::array index = grid.launch.block.index_of(thread);
    for (std::size_t axis = 0; axis < index.size(); ++axis)
      grid.thread_indices[thread / kLanes].at(axis).lanes[thread % kLanes] = index.at(axis);
  }
  if (const std::optional<WarpChoice>& traced = grid.launch.traced)
    grid.tracer = std::make_unique<Tracer>(grid.code, traced->most_steps, grid.result.trace);
}

// The number of the block that starts in this place. A seed gives a start and a stride.
class BlockSequence {
 public:
  explicit BlockSequence(const Launch& launch) : count_(launch.grid.count()) {
    if (launch.options.seed == 0) return;
    std::mt19937 random(launch.options.seed);
    first_ = random() % count_;
    stride_ = random() % count_;
    while (std::gcd(stride_, count_) != 1) ++stride_;
  }
  [[nodiscard]] std::uint64_t size() const { return count_; }
  [[nodiscard]] std::uint32_t operator[](std::uint64_t place) const {
    return (first_ + (place * stride_)) % count_;
  }

 private:
  std::uint64_t count_;
  std::uint64_t first_ = 0;
  std::uint64_t stride_ = 1;
};

void add_counters(Grid& grid, Context& context) {
  CountChange count;
  for (std::uint32_t pc = grid.first_pc; pc < grid.end_pc; ++pc) {
    count.warps += context.count_changes[pc - grid.first_pc].warps;
    count.lanes += context.count_changes[pc - grid.first_pc].lanes;
    if (count.warps == 0) continue;
    Counters& of_line = context.counters[grid.code.instructions[pc].line];
    of_line.warp_instructions += count.warps;
    of_line.active_lanes += count.lanes;
  }
  for (std::size_t line = 0; line < context.counters.size(); ++line) {
    if (context.counters[line].warp_instructions == 0) continue;
    grid.result.lines[grid.code.lines[line]] += context.counters[line];
    grid.result.counters += context.counters[line];
  }
}

// A block runs to its end before the next one starts. Only while all running blocks wait for
// something do further ones start, up to the number that the card holds at once.
void run_blocks_in_order(Context& context) {
  const Grid& grid = context.grid;
  const BlockSequence sequence(grid.launch);
  const std::size_t most_running =
      std::size_t{1} * grid.launch.sm_count * grid.launch.blocks_per_sm;
  std::list<Block> running;
  std::list<Block> ended;
  std::uint64_t started = 0;
  int rounds_left = kRoundsAfterFinding;
  for (std::size_t wanted = 1; started < sequence.size() || !running.empty();) {
    while (running.size() < wanted && started < sequence.size()) {
      if (ended.empty()) ended.emplace_back();
      running.splice(running.end(), ended, ended.begin());
      start_block(grid, running.back(), sequence[started++]);
    }
    const std::uint64_t version = context.memory_version;
    Round least = Round::kStuck;
    for (auto block = running.begin(); block != running.end();) {
      const Round round = run_round(context, *block++);
      least = std::min(least, round);
      if (round == Round::kEnded) ended.splice(ended.end(), running, std::prev(block));
    }
    if (grid.launch.options.stops_after_finding && !grid.result.findings.empty() &&
        --rounds_left == 0)
      throw Stop{Ending::kTrap};
    const bool all_wait = least >= Round::kPolls && version == context.memory_version;
    const bool can_start_more = started < sequence.size() && running.size() < most_running;
    if (all_wait && least == Round::kStuck && !can_start_more)
      stop_stuck(context, running.front(), started < sequence.size());
    wanted = all_wait ? std::min(2 * running.size(), most_running) : 1;
  }
}

// Returns false if the order of the blocks turned out to matter.
bool run_blocks_in_parallel(Grid& grid) {
  const BlockSequence sequence(grid.launch);
  const std::uint64_t thread_count =
      std::min<std::uint64_t>(grid.launch.options.host_threads, sequence.size());
  // Neighbouring blocks use the same pages, so a thread takes several of them.
  const std::uint64_t share = std::clamp<std::uint64_t>(sequence.size() / thread_count / 32, 1, 64);
  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> needs_order = false;
  std::atomic<bool> was_stopped = false;
  const auto work = [&](Context& context) {
    try {
      Block block;
      for (std::uint64_t place = next.fetch_add(share); place < sequence.size() && !needs_order;
           place = (place + 1) % share != 0 ? place + 1 : next.fetch_add(share)) {
        start_block(grid, block, sequence[place]);
        for (Round round = Round::kGoesOn; round != Round::kEnded && !needs_order;) {
          round = run_round(context, block);
          if (round == Round::kStuck) needs_order = true;
        }
      }
    } catch (const NeedsOrder&) {
      needs_order = true;
      context.shadow.unlock();
    } catch (const StopWasAsked&) {
      was_stopped = true;
    } catch (...) {  // such as std::bad_alloc. The other threads must not wait for this one's page
      needs_order = true;
      context.shadow.unlock();
      throw;
    }
  };
  std::list<Context> contexts;
  std::vector<std::future<void>> threads;
  for (std::uint64_t k = 1; k < thread_count; ++k)
    threads.push_back(std::async(std::launch::async, work, std::ref(contexts.emplace_back(grid))));
  work(contexts.emplace_back(grid));
  for (std::future<void>& thread : threads) thread.get();
  if (needs_order) return false;
  if (was_stopped) grid.result.ending = Ending::kTimeout;
  for (Context& context : contexts) add_counters(grid, context);
  return true;
}

}  // namespace

std::vector<std::byte> pack_arguments(const Function& kernel, void* const* values) {
  std::vector<std::byte> bytes;
  for (const FrameRange& parameter : kernel.parameters) {
    bytes.resize(parameter.offset + parameter.bytes);
    std::memcpy(&bytes[parameter.offset], *values++, parameter.bytes);
  }
  return bytes;
}

LaunchResult run_kernel(const Code& code, const Function& kernel, const Launch& launch,
                        AddressSpace& memory) {
  SPILLWAY_ASSERT(launch.block.count() >= 1 &&
                  launch.block.count() <= std::uint64_t{kLanes} * kLanes);
  SPILLWAY_ASSERT(launch.grid.count() >= 1 && launch.sm_count >= 1 && launch.blocks_per_sm >= 1);
  if (launch.grid.count() > kNowhere)
    return {.ending = Ending::kUnsupported,
            .refusal = Refusal{"a grid of more than 2^32 blocks",
                               code.lines[code.instructions[kernel.begin].line]}};

  if (is_worth_host_threads(code, kernel, launch)) {
    Grid grid{code, kernel, memory, launch, true};
    lay_out(grid);
    if (run_blocks_in_parallel(grid)) return std::move(grid.result);
    grid.shadow.undo();
  }
  Grid grid{code, kernel, memory, launch};
  lay_out(grid);
  Context context(grid);
  try {
    run_blocks_in_order(context);
  } catch (const Stop& stop) {
    grid.result.ending = stop.ending;
  } catch (const StopWasAsked&) {
    grid.result.ending = Ending::kTimeout;
  }
  add_counters(grid, context);
  return std::move(grid.result);
}

}  // namespace spillway::vgpu
