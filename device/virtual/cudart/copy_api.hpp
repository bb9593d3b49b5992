// What graphs need of the functions that copy and fill memory.
#pragma once

#include "device/virtual/cudart/api.hpp"

namespace spillway::vgpu {

// Like cudaMemsetAsync(), for rows of elements of 1, 2 or 4 bytes.
cudaError_t fill_elements(const cudaMemsetParams& memory, cudaStream_t stream);

}  // namespace spillway::vgpu
