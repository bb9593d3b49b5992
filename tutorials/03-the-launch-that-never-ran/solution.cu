// Lesson 3, worked: a launch that fits, and both of its checks.
#include "gauges.cuh"

// Told the block's size, the compiler works out the cap for itself, for whichever card.
__global__ void __launch_bounds__(kGauges) find_scatter(const float* readings, float* scatter) {
  scatter[threadIdx.x] = scatter_of(readings, threadIdx.x);
}

cudaError_t measure(const float* readings, float* scatter, int threads) {
  find_scatter<<<1, threads>>>(readings, scatter);
  const cudaError_t refusal = cudaGetLastError();  // was it accepted?
  if (refusal != cudaSuccess) return refusal;
  return cudaDeviceSynchronize();  // did it come to its end?
}

int main() { show_scatter(); }
