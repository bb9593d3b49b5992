// Loads, stores and atomics. Each checks its addresses, and counts its transactions.
#pragma once

#include <cstdint>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// What the instruction adds to the address in each lane's inputs[0].
inline Address added_to_address(const Instruction& instruction, const Context& context) {
  const Transfer& transfer = instruction.transfer;
  return transfer.offset + (transfer.is_in_frame ? context.frame.first_byte : 0);
}

void run_load(const Instruction& instruction, Context& context);
// From the launch's arguments, at an offset that the decoder has checked.
void run_argument_load(const Instruction& instruction, Context& context);
void run_store(const Instruction& instruction, Context& context);

// `detail` holds the operation. inputs[1] is the operand, and inputs[2] the new value of a CAS.
enum class Atomic : std::uint8_t {
  kAdd,
  kFloatAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareAndSwap,
  kIncrement,
  kDecrement
};
void run_atomic(const Instruction& instruction, Context& context);

// For the functions that the virtual GPU provides, such as printf. It counts nothing.
std::uint64_t read_memory(Context& context, const Instruction& instruction, int lane,
                          Address address, unsigned bytes);

}  // namespace spillway::vgpu
