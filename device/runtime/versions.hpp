// What the CUDA of this build asks of the driver. Versions are written as CUDA writes them: 12090
// is 12.9.
#pragma once

#include <optional>
#include <string>

#include "device/compile/architectures.hpp"

namespace spillway::gpu {

// A CUDA runtime works with an older driver of the same major version, apart from the features that
// the driver lacks. Driver 535 has CUDA 12.2, and driver 580 has 13.0.
constexpr int kOldestDriverCuda = CUDART_VERSION >= 13000 ? 13000 : 12020;
constexpr int kOldestDriver = CUDART_VERSION >= 13000 ? 580 : 535;

// The CUDA version of the installed driver, or zero. SPILLWAY_ASSUME_DRIVER=12.2 lowers it, so that
// the code for old drivers can be tested on a new one.
int driver_cuda_version();

// Why this build cannot use that driver, and what would; nothing if it can.
std::optional<std::string> objection_to_driver(int driver_cuda);

// What a launch returns if its block has no threads or too many.
constexpr const char* kBlockSizeError =
    CUDART_VERSION >= 13000 ? "cudaErrorInvalidValue" : "cudaErrorInvalidConfiguration";

}  // namespace spillway::gpu
