// In a file of its own, because a driver loads a file's kernels together, and one with no
// conditional graph nodes cannot load this kernel.
#include "sim/gpu/list_condition.hpp"

namespace spillway::gpu {
namespace {

__global__ void lists_are_stale(cudaGraphConditionalHandle condition, const kernels::Clock* clock) {
  const bool build = clock->halt == kernels::Halt::kNone && clock->lists_stale != 0;
  cudaGraphSetConditional(condition, build ? 1 : 0);
}

}  // namespace

cudaError_t decide_on_list_build(cudaGraphConditionalHandle condition, const kernels::Clock* clock,
                                 cudaStream_t stream) {
  lists_are_stale<<<1, 1, 0, stream>>>(condition, clock);
  return cudaGetLastError();
}

}  // namespace spillway::gpu
