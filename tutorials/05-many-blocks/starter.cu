// Lesson 5: this is right for one block. Make it right for any count, in blocks of 256 threads.
#include "ring.cuh"

__global__ void pressures_and_pushes(Ring ring) {
  const int i = threadIdx.x;
  find_pressure(ring, i);
  __syncthreads();
  find_push(ring, i);
}

// TODO: launch two kernels of your own instead, named `pressures` and `pushes`.
void step(Ring ring) { pressures_and_pushes<<<1, ring.count>>>(ring); }
