// The kernels that nvcc compiles ahead of time for the real card.
#include <cub/device/device_scan.cuh>

#include "device/runtime/precompiled.hpp"

namespace spillway::gpu {
namespace {

// The shortest of several changes, since the thread may be paused during some of them.
__global__ void watch_timer(unsigned long long* shortest) {
  const auto now = [] {
    unsigned long long nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  };
  unsigned long long tick = ~0ULL;
  for (int change = 0; change < 32; ++change) {
    const unsigned long long before = now();
    unsigned long long after = before;
    while (after == before) after = now();
    tick = min(tick, after - before);
  }
  *shortest = tick;
}

}  // namespace

cudaError_t running_total(void* workspace, std::size_t& workspace_bytes, int* values,
                          std::int64_t count, cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(workspace, workspace_bytes, values, count, stream);
}

cudaError_t measure_timer_tick(unsigned long long* nanoseconds, cudaStream_t stream) {
  watch_timer<<<1, 1, 0, stream>>>(nanoseconds);
  return cudaGetLastError();
}

}  // namespace spillway::gpu
