// The error gallery's kernels. Nothing is wrong with them: each mistake is in how the host uses
// one.
#include "options.cuh"

namespace spillway::kernels {

extern "C" __global__ void write_ones(float* out) { out[thread_index()] = 1.0F; }

// Each thread holds 200 values at once, and so needs over 200 registers.
extern "C" __global__ void write_ones_greedily(float* out) {
  constexpr int kHeld = 200;
  volatile float* mine = &out[thread_index()];
  float held[kHeld];
#pragma unroll
  for (float& value : held) value = *mine;
#pragma unroll
  for (int k = kHeld - 1; k >= 0; --k) *mine = held[k];
  *mine = 1.0F;
}

extern "C" __global__ void write_ones_through_shared(float* out) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = 1.0F;
  __syncthreads();
  out[thread_index()] = staged[blockDim.x - 1 - threadIdx.x];
}

// Takes about a tenth of a second, like a kernel with real work to do.
extern "C" __global__ void write_ones_slowly(float* out) {
  constexpr long long kCycles = 200'000'000;
  for (const long long start = clock64(); clock64() - start < kCycles;) __nanosleep(1000);
  out[thread_index()] = 1.0F;
}

}  // namespace spillway::kernels
