// Lets the device decide, inside a graph, whether the neighbour lists are built.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/world.h"

namespace spillway::gpu {

// Sets a graph's condition to whether the lists must be built before the coming step.
cudaError_t decide_on_list_build(cudaGraphConditionalHandle condition, const kernels::Clock* clock,
                                 cudaStream_t stream);

}  // namespace spillway::gpu
