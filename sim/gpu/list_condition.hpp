// Lets the device decide, inside a graph, whether the neighbour lists are built.
#pragma once

#include <cuda_runtime_api.h>

#include "device/runtime/device_flag.hpp"
#include "kernels/world.h"

namespace spillway::gpu {

// The flag is set when the lists are stale and the run has not halted. `clock` is in device memory,
// so this function only calculates addresses, and reads nothing.
inline DeviceFlag lists_need_building(const kernels::Clock* clock) {
  static_assert(sizeof(kernels::Halt) == 1 && kernels::Halt::kNone == kernels::Halt{0});
  return {"the list test", &clock->lists_stale,
          reinterpret_cast<const unsigned char*>(&clock->halt)};
}

// The same test, for a CUDA graph that the caller builds.
inline cudaError_t decide_on_list_build(cudaGraphConditionalHandle condition,
                                        const kernels::Clock* clock, cudaStream_t stream) {
  return set_graph_condition(condition, lists_need_building(clock), stream);
}

}  // namespace spillway::gpu
