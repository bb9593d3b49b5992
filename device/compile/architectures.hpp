// The GPU architectures that the CUDA of this build can compile for.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

namespace spillway::gpu {

// The advice for a card or a driver that is too old for CUDA 13.
constexpr const char* kBuildWithCuda12 = "'SPILLWAY_CUDA=12 ./run build' builds with CUDA 12.9";

// "CUDA 12.9" for the version 12090.
std::string cuda_name(int version = CUDART_VERSION);

// False for a card that is too old, and for one that the compiler does not know.
bool can_compile_for(int arch);

// Why this build cannot use that card, and what would; nothing if it can.
std::optional<std::string> objection_to_arch(int arch);

}  // namespace spillway::gpu
