// Moves the elements of a load or a store between the instruction's registers and words of memory.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

constexpr unsigned kWidestAccess = 16;

// The bytes that each lane moves, as up to four words.
using LaneWords = std::array<Slot, kWidestAccess / 4>;

// Gives each output its element, extended to the output's width.
template <std::size_t kWords>
[[gnu::always_inline]] inline void write_elements(const Instruction& instruction,
                                                  const Context& context,
                                                  const std::array<Slot, kWords>& words) {
  const Transfer& transfer = instruction.transfer;
  for (unsigned k = 0; k < transfer.elements; ++k) {
    const unsigned first_byte = k * transfer.element_bytes;
    const Operand output = instruction.outputs[k];
    const Slot* element = &words[first_byte / 4];
    if (4 * output.slots == transfer.element_bytes) [[likely]] {
      context.write(output.slot, element[0]);
      if (kWords > 1 && output.slots == 2) context.write(output.slot + 1, element[1]);
      continue;
    }
    const unsigned unused_bits = 32 - (8U * transfer.element_bytes);
    const std::uint32_t kept_bits = transfer.is_signed ? ~0U : ~0U >> unused_bits;
    Slot half;
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t at_top = element->lanes[lane] << (unused_bits - (8 * (first_byte % 4)));
      half.lanes[lane] = (static_cast<std::int32_t>(at_top) >> unused_bits) & kept_bits;
    }
    context.write(output.slot, half);
    if (output.slots == 1) continue;
    const std::uint32_t sign_bits = transfer.is_signed ? ~0U : 0U;
    for (std::uint32_t& word : half.lanes) word = (0 - (word >> 31U)) & sign_bits;
    context.write(output.slot + 1, half);
  }
}

[[gnu::always_inline]] inline void read_elements(const Instruction& instruction,
                                                 const Context& context, Slot* words) {
  const Transfer& transfer = instruction.transfer;
  for (unsigned k = 0; k < transfer.elements; ++k) {
    const unsigned first_byte = k * transfer.element_bytes;
    const Slot* input = context.read(instruction.inputs[1 + k]);
    Slot* word = &words[first_byte / 4];
    if (first_byte % 4 == 0) {
      copy_lanes(input[0], word[0]);
      if (transfer.element_bytes == 8) copy_lanes(input[1], word[1]);
      continue;
    }
    const unsigned shift = 8 * (first_byte % 4);
    for (int lane = 0; lane < kLanes; ++lane)
      word->lanes[lane] = (word->lanes[lane] & ((1U << shift) - 1)) | input->lanes[lane] << shift;
  }
}

}  // namespace spillway::vgpu
