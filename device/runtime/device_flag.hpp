// A condition that the device tests by itself, so that the host need not wait and read it.
#pragma once

#include <cuda_runtime_api.h>

namespace spillway::gpu {

// The flag is set when `*value` is not zero and `*unless` is zero. Both are in device memory.
struct DeviceFlag {
  const char* name;  // for messages
  const int* value;
  const unsigned char* unless;
};

// Queues a kernel that copies the flag into the condition of a CUDA graph's conditional node.
cudaError_t set_graph_condition(cudaGraphConditionalHandle condition, const DeviceFlag& flag,
                                cudaStream_t stream);

}  // namespace spillway::gpu
