// Spillway's own kernels, compiled once more for the virtual GPU.
#pragma once

#include <stop_token>
#include <string>

#include "device/compile/program.hpp"

namespace spillway::vgpu {

// clang's PTX for the source and the macros from which NVRTC made `program`. Nothing that NVRTC
// made is used. Lines are in files such as "kernels/pair.cuh". Code from a function that only
// wraps an operator, a load or a store has the line of its caller. Recent results are kept. Throws
// Error, also after a stop request.
std::string clang_ptx_for(const gpu::Program& program, const std::stop_token& stop = {});

}  // namespace spillway::vgpu
