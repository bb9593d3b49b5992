// A module after decoding: each instruction has the function that runs it for 32 lanes at once, and
// the places of its operands.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "device/virtual/memory.hpp"
#include "device/virtual/results.hpp"

namespace spillway::vgpu {

constexpr int kLanes = 32;
using Mask = std::uint32_t;  // one bit for each lane

// 32 bits for each lane. A 64-bit value takes two slots, with its low half in the first. A lane
// therefore only ever touches its own column, whatever its neighbours hold in the same slot.
// A predicate is 0 or all ones.
struct alignas(64) Slot {
  std::array<std::uint32_t, kLanes> lanes;
};

struct Operand {
  enum File : std::uint8_t { kRegisters, kConstants };
  std::uint32_t slot = 0;
  File file = kConstants;
  std::uint8_t slots = 0;  // 1 or 2. Zero if the instruction does not have this operand
};

// Where a warp goes after an instruction.
enum class Flow : std::uint8_t {
  kNext,
  kBranch,
  kIndexedBranch,
  kCall,
  kReturn,  // from a device function
  kExit,
  kBarrier,     // waits for the block
  kCollective,  // waits for the lanes that its mask names
};

constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

struct Context;
struct Instruction;
using Handler = void (*)(const Instruction&, Context&);

// What a load, a store or an atomic moves. Its address is inputs[0] plus `offset`.
struct Transfer {
  std::int64_t offset = 0;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool is_signed = false;
  bool is_in_frame = false;  // the address counts from the current function's local variables
  // It may be meant to see another thread's work: it is volatile, or it feeds an atomic.
  bool is_polling = false;
  bool feeds_atomic = false;
  bool is_result_used = true;

  [[nodiscard]] unsigned bytes() const { return unsigned{element_bytes} * elements; }
};

struct Instruction {
  Handler run = nullptr;
  Flow flow = Flow::kNext;
  bool is_guard_negated = false;
  std::uint32_t line = 0;  // an index into Code::lines
  Operand guard = {};
  std::array<Operand, 4> outputs = {};
  std::array<Operand, 5> inputs = {};
  Transfer transfer = {};
  std::uint32_t detail = 0;  // its meaning depends on `run`; often an index into a table of Code

  std::uint32_t target = kNowhere;  // of a branch
  // Where lanes that diverge here run together again: the immediate post-dominator.
  std::uint32_t reconvergence = kNowhere;
};

// Some bytes of a function's local memory.
struct FrameRange {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Call {
  std::uint32_t function = kNowhere;  // or else inputs[0] holds its address
  std::vector<FrameRange> arguments = {};
  FrameRange result = {};
};

struct Function {
  std::string name = {};
  bool is_kernel = false;
  std::uint32_t begin = 0;  // its instructions
  std::uint32_t end = 0;
  std::uint32_t slots = 0;
  std::uint32_t frame_bytes = 0;  // a multiple of 16
  std::vector<FrameRange> parameters =
      {};  // a kernel's are in the launch's arguments, not in its frame
  FrameRange result = {};
  std::vector<std::uint32_t> shared_variables = {};  // that it names itself
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Function> functions;
  std::vector<Slot> constants;
  std::vector<SourceLine> lines;
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
  std::vector<std::string> unsupported;         // what each refused instruction would have needed
  std::vector<const Region*> shared_variables;  // by Region::index
  std::map<std::string, Region*, std::less<>> variables;  // global and constant ones

  // Null if there is none of that name.
  [[nodiscard]] const Function* kernel(std::string_view symbol) const;
  // The instructions that may run right after the one at `pc`, in the same function.
  [[nodiscard]] std::vector<std::uint32_t> successors(std::uint32_t pc) const;
};

// Gives the module's variables their memory. An instruction that the virtual GPU lacks is refused
// only when a thread reaches it. `placed` has the variables whose memory exists already, by symbol.
// Throws Error if the text cannot be read.
Code decode_module(std::string_view ptx, AddressSpace& memory,
                   const std::map<std::string, Region*>& placed = {});

}  // namespace spillway::vgpu
