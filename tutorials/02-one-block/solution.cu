// Lesson 2, worked: the shock tube on one block of any size.
#include "exact.cuh"

// Thread t takes particles t, t + blockDim.x, and so on. Threads get unequal numbers of them, so
// the barriers stand between the loops, where every thread comes equally often.
__global__ void simulate(Particle* gas) {
  for (int step = 0; step < kSteps; ++step) {
    for (int i = threadIdx.x; i < kCount; i += blockDim.x) find_density(gas, i);
    __syncthreads();
    for (int i = threadIdx.x; i < kCount; i += blockDim.x) find_rates(gas, i);
    __syncthreads();
    for (int i = threadIdx.x; i < kCount; i += blockDim.x) move(gas, i);
    __syncthreads();
  }
}

// DeviceArray makes the calls that shock_tube.cu spells out, and frees the memory on every path.
Gas run_on_gpu(const Gas& gas, int threads) {
  const DeviceArray<Particle> on_gpu(gas);
  simulate<<<1, threads>>>(on_gpu.get());
  check(cudaGetLastError());
  return on_gpu.to_host();
}

int main() {
  const Gas gpu = run_on_gpu(gas_at_rest(), 96);
  std::printf("96 threads against the CPU: %.1e\n", difference(gpu, run_on_cpu(gas_at_rest())));
}
