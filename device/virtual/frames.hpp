// Calls of device functions. Each call has its own registers and local memory, after its caller's.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

void make_room_for(const Code& code, Warp& warp, const Frame& frame);
// All lanes of the path must call the same function.
void call_function(Context& context, const Instruction& instruction, Path& path);
void return_from_function(const Code& code, Warp& warp, Path& path);

}  // namespace spillway::vgpu
