// The kernel that sets a graph's condition. It has a file of its own, because a driver loads all of
// a file's kernels together, and a driver with no conditional graph nodes cannot load this kernel.
#include "device/runtime/device_flag.hpp"

namespace spillway::gpu {
namespace {

__global__ void test_flag(cudaGraphConditionalHandle condition, const int* value,
                          const unsigned char* unless) {
  const bool is_set = *unless == 0 && *value != 0;
  cudaGraphSetConditional(condition, is_set ? 1 : 0);
}

}  // namespace

cudaError_t set_graph_condition(cudaGraphConditionalHandle condition, const DeviceFlag& flag,
                                cudaStream_t stream) {
  test_flag<<<1, 1, 0, stream>>>(condition, flag.value, flag.unless);
  return cudaGetLastError();
}

}  // namespace spillway::gpu
