// The instructions that several threads run together. They run in two parts: on arrival each lane
// offers inputs[0] in Warp::exchange, and the handler runs once all the lanes have arrived.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// The place among an instruction's inputs of the mask that names the lanes.
constexpr std::size_t kMaskInput = 4;

// This is the instruction's `detail`.
enum class Collective : std::uint8_t {
  kShuffleIndex,
  kShuffleUp,
  kShuffleDown,
  kShuffleXor,  // inputs[1] is the lane; inputs[2] has the width
  kAll,
  kAny,
  kUniform,
  kBallot,
  kMatch,
  kAdd,
  kAnd,
  kOr,
  kXor,
  kMinSigned,
  kMaxSigned,
  kMinUnsigned,
  kMaxUnsigned,
  kSync,
};
void run_collective(const Instruction& instruction, Context& context);

enum class BarrierResult : std::uint8_t { kCount, kAll, kAny };
void run_barrier(const Instruction& instruction, Context& context);

}  // namespace spillway::vgpu
