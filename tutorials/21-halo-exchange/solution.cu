// Lesson 21: exchange a halo, so that several ranks find the same densities as one.
#include "slab.cuh"

__global__ void pack(Slab slab, float from, float to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= slab.own_count) return;
  const float2 particle = slab.particles[i];
  if (particle.x >= from && particle.x < to) slab.message[atomicAdd(slab.counter, 1)] = particle;
}

void pack_and_send(const Slab& slab, Side side, float from, float to) {
  if (slab.own_count == 0) return;  // a launch needs at least one block
  check(cudaMemset(slab.counter, 0, sizeof(int)));
  pack<<<(slab.own_count + 127) / 128, 128>>>(slab, from, to);
  int count = 0;
  check(cudaMemcpy(&count, slab.counter, sizeof count, cudaMemcpyDeviceToHost));
  send(slab, side, slab.message, count);
}

// Every rank runs this before any rank runs finish_exchange(). No message has arrived yet.
void start_exchange(const Slab& slab) {
  pack_and_send(slab, kLeft, slab.low, slab.low + kSupport);
  pack_and_send(slab, kRight, slab.high - kSupport, slab.high);
  // The inside needs no ghosts, so the GPU computes it while the messages travel.
  find_densities(slab, 0, slab.low + kSupport, slab.high - kSupport);
}

void finish_exchange(const Slab& slab) {
  float2* ghosts = slab.particles + slab.own_count;
  int ghost_count = receive(slab, kLeft, ghosts);
  ghost_count += receive(slab, kRight, ghosts + ghost_count);
  // In a thin slab the two edges overlap, so the second one starts where the first one ends.
  const float left_end = slab.low + kSupport;
  find_densities(slab, ghost_count, slab.low, left_end);
  find_densities(slab, ghost_count, fmaxf(left_end, slab.high - kSupport), slab.high);
}

#include "main.cuh"
