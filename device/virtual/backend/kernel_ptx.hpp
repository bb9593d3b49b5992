// Spillway's own kernels, compiled once more for the virtual GPU.
#pragma once

#include <string>

#include "device/compile/program.hpp"

namespace spillway::vgpu {

// clang's PTX for the source and the macros from which NVRTC made `program`. Nothing that NVRTC
// made is used. Lines are in files such as "kernels/pair.cuh". Recent results are kept. Throws
// Error.
std::string clang_ptx_for(const gpu::Program& program);

}  // namespace spillway::vgpu
