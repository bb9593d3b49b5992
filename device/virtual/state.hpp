// The state of a running launch: its blocks, their warps, and the groups of lanes in each warp.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "device/virtual/access_pattern.hpp"
#include "device/virtual/avx2.hpp"
#include "device/virtual/code.hpp"
#include "device/virtual/launch.hpp"
#include "device/virtual/shadow.hpp"
#include "device/virtual/tracer.hpp"

namespace spillway::vgpu {

// Calls visit(lane) for each lane of the mask, from the lowest up.
template <class Visit>
[[gnu::always_inline]] inline void for_lanes(Mask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// One call of a function.
struct Frame {
  std::uint32_t function = 0;
  std::uint32_t first_slot = 0;
  std::uint32_t first_byte = 0;      // in each lane's local memory
  std::uint32_t call_pc = kNowhere;  // of the instruction that called it

  bool operator==(const Frame&) const = default;
};

enum class Waiting : std::uint8_t { kNo, kAtBarrier, kAtCollective };

// Lanes of one warp that are at the same instruction, and run together.
struct Path {
  std::uint32_t pc = 0;
  Mask lanes = 0;
  int join = -1;  // the innermost Join that these lanes must come to
  Waiting waiting = Waiting::kNo;
  Frame frame = {};
  std::vector<Frame> callers = {};  // the kernel's frame is the first
  Mask named = 0;                   // by the masks of the collective at which it waits
};

// The place where lanes that have diverged wait for each other.
struct Join {
  Mask expected = 0;  // the lanes that are still on their way
  Path arrived;       // those that wait. It goes on when none is expected
};

// Lets a warp notice that it is in a state that it was in before (Brent's method).
struct CycleTest {
  std::uint64_t state_hash = 0;
  std::uint64_t memory_version = 0;
  std::uint32_t age = 0;
  std::uint32_t longest_age = 0;
  bool is_repeating = false;
};

struct Warp {
  Slot exchange{};                 // what each lane offers to a collective
  Slot last_store{};               // its pc, since the last barrier
  std::uint32_t first_thread = 0;  // in its block
  Mask alive = 0;
  std::vector<Slot> registers;
  std::vector<std::byte> local_memory;
  std::vector<Path> paths;  // the last one that does not wait runs next
  std::vector<Join> joins;

  Mask participants = 0;  // in the collective that is running
  WarpOrder order;

  int turn_left = 0;            // counts down at each backward branch
  bool has_polled = false;      // since the last backward branch
  std::uint32_t loop_line = 0;  // of that branch
  bool ended_by_polling = false;
  std::uint64_t memory_version = 0;  // at that branch
  CycleTest cycle;

  // The lanes' bytes are interleaved in pieces of 16, so the memory can grow at its end.
  [[nodiscard]] std::byte* local(int lane, std::uint64_t offset) {
    return &local_memory[((offset / 16 * kLanes + lane) * 16) + (offset % 16)];
  }
};

struct Block {
  std::uint32_t number = 0;                 // x runs fastest
  std::array<std::uint32_t, 3> index = {};  // blockIdx
  std::vector<Warp> warps;
  std::vector<std::byte> shared_memory;
  std::vector<std::uint8_t> is_shared_initialised;
  History shared_history;
  BlockOrder order;
  std::uint64_t cycles = 0;    // the virtual clock. It is not a card's time
  std::minstd_rand random{1};  // NOLINT(bugprone-random-generator-seed): start_block() seeds it

  // Of the barrier that is being passed.
  std::uint32_t threads_at_barrier = 0;
  std::uint32_t true_at_barrier = 0;
};

// Ends the launch.
struct Stop {
  Ending ending;
};

// Ends the launch because of Launch::stop.
struct StopWasAsked {};

// Blocks run in parallel only while their order cannot change the result. When it could, this ends
// that attempt, and the launch runs again from its start with one block after another.
struct NeedsOrder {};

// What all blocks of a launch share.
struct Grid {
  const Code& code;
  const Function& kernel;
  AddressSpace& memory;
  const Launch& launch;
  bool is_parallel = false;
  std::uint32_t first_pc = kNowhere;  // all instructions that the launch may run lie between these
  std::uint32_t end_pc = 0;
  std::vector<std::uint32_t> shared_offsets = {};  // by Region::index
  std::uint32_t shared_bytes = 0;
  std::vector<std::array<Slot, 3>> thread_indices = {};  // threadIdx, by warp
  GlobalShadow shadow = {};

  // These are used only while the blocks run one after another.
  std::map<std::uint32_t, std::uint32_t> fence_times = {};  // by block: its last device-wide fence
  std::set<std::tuple<FindingKind, std::uint32_t, std::uint32_t>> reported = {};
  LaunchResult result = {};

  std::unique_ptr<Tracer> tracer = {};  // only the host thread that runs the traced warp uses it
};

// How many more warps and lanes have run an instruction than the one before it. A straight run of
// instructions thus changes only two of these: at its start, and behind its end.
struct CountChange {
  std::int64_t warps = 0;
  std::int64_t lanes = 0;
};

// What one host thread needs to run an instruction.
struct Context {
  Slot lane_words{};  // `lanes`, as all ones or zero in each lane
  std::array<const Slot*, 2> files{};
  Slot* registers = nullptr;  // of the current frame
  Mask lanes = 0;             // that run the instruction
  bool checks;
  bool takes_shortcuts = false;  // if so, the CPU has AVX2
  Grid& grid;
  Block* block = nullptr;
  Warp* warp = nullptr;
  Tracer* tracer = nullptr;  // null unless this warp is the traced one
  Frame frame = {};
  std::vector<Counters> counters;          // by line; only those of memory
  std::vector<CountChange> count_changes;  // by pc - Grid::first_pc
  std::uint64_t memory_version = 0;        // counts the stores that changed a value
  ShadowCursor shadow;
  SettledWords settled;
  static constexpr std::uint32_t kPatterns = 128;
  std::vector<AccessPattern> patterns;  // by Instruction::detail

  explicit Context(Grid& owner)
      : checks(owner.launch.options.checks),
        grid(owner),
        counters(owner.code.lines.size()),
        count_changes(owner.end_pc - owner.first_pc + 1),
        shadow(owner.shadow, owner.is_parallel),
        patterns(kPatterns) {}

  [[gnu::always_inline]] void select(Mask selected) {
    if (std::exchange(lanes, selected) == selected) return;
    constexpr Eight kBit = {1, 2, 4, 8, 16, 32, 64, 128};
    for (unsigned k = 0; k < kEights; ++k)
      eight(lane_words, k) = reinterpret_cast<Eight>((kBit & selected >> (8 * k)) == kBit);
  }
  void enter(const Frame& entered) {
    frame = entered;
    registers = warp->registers.data() + frame.first_slot;
    files = {registers, grid.code.constants.data()};
  }

  [[nodiscard]] const Slot* read(Operand operand) const {
    return files[operand.file] + operand.slot;
  }
  [[nodiscard]] std::uint64_t read(Operand operand, int lane) const {
    const Slot* slot = read(operand);
    return slot->lanes[lane] | (operand.slots == 2 ? std::uint64_t{slot[1].lanes[lane]} << 32U : 0);
  }
  // Changes only the selected lanes.
  [[gnu::always_inline]] void write(Slot& to, const Slot& value) const {
    if (lanes == ~0U) {
      copy_lanes(value, to);
      return;
    }
#pragma GCC unroll 4
    for (unsigned k = 0; k < kEights; ++k)
      eight(to, k) ^= (eight(to, k) ^ eight(value, k)) & eight(lane_words, k);
  }
  [[gnu::always_inline]] void write(std::uint32_t slot, const Slot& value) const {
    write(registers[slot], value);
  }
  void write(Operand operand, int lane, std::uint64_t value) const {
    for (unsigned k = 0; k < operand.slots; ++k)
      registers[operand.slot + k].lanes[lane] = static_cast<std::uint32_t>(value >> (32 * k));
  }

  [[nodiscard]] std::uint32_t pc_of(const Instruction& instruction) const {
    return &instruction - grid.code.instructions.data();
  }
  void require_order() const {
    if (grid.is_parallel) throw NeedsOrder{};
  }
  void stop_if_asked() const {
    if (grid.launch.stop.stop_requested()) throw StopWasAsked{};
  }
};

}  // namespace spillway::vgpu
