// The instructions that read or change the state of the machine, and those that move parts of
// registers.
#pragma once

#include <optional>
#include <string_view>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// The `detail` for run_special_register(), if the virtual GPU has a register of that name.
std::optional<std::uint32_t> special_register(std::string_view name);
void run_special_register(const Instruction& instruction, Context& context);

// Gives the address of the local variable at `transfer.offset` in the current frame.
void run_frame_address(const Instruction& instruction, Context& context);

// mov a, {b, c} and mov {b, c}, a. `transfer` says how many parts there are, and how large.
void run_pack(const Instruction& instruction, Context& context);
void run_unpack(const Instruction& instruction, Context& context);

void run_active_mask(const Instruction& instruction, Context& context);
void run_fence(const Instruction& instruction, Context& context);  // `detail`: it is device-wide
void run_sleep(const Instruction& instruction, Context& context);
void run_texture_bytes(const Instruction& instruction, Context& context);
void run_trap(const Instruction& instruction, Context& context);
void run_nothing(const Instruction& instruction, Context& context);
// `detail` is an index into Code::unsupported.
void run_unsupported(const Instruction& instruction, Context& context);

}  // namespace spillway::vgpu
