// Lesson 2: make the shock tube run on one block of any size, from 1 thread to 512.
#include "exact.cuh"

// TODO: this is right for one thread only, which does everything. Share the particles out among
// the block's blockDim.x threads, and put a barrier wherever they must wait for each other.
__global__ void simulate(Particle* gas) {
  for (int step = 0; step < kSteps; ++step) {
    for (int i = 0; i < kCount; ++i) find_density(gas, i);
    for (int i = 0; i < kCount; ++i) find_rates(gas, i);
    for (int i = 0; i < kCount; ++i) move(gas, i);
  }
}

// TODO: bring the gas to the GPU, launch one block of `threads` threads, and return the result.
Gas run_on_gpu(const Gas& gas, [[maybe_unused]] int threads) { return gas; }

int main() {
  const Gas cpu = run_on_cpu(gas_at_rest());
  std::printf("96 threads against the CPU: %.1e\n", difference(run_on_gpu(gas_at_rest(), 96), cpu));
}
