// Lesson 12, worked: by the same means as Spillway's kernels/pair.cuh.
#include "water.cuh"

__global__ void forces(Water water) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= water.count) return;

  // What does not change is loaded once, and the sums stay in registers.
  const float4 position = water.position[i];
  const float4 velocity = water.velocity[i];
  const float inverse_support = 1 / water.support;
  float4 sum = {0, 0, 0, 0};

#pragma unroll 4
  for (int k = 0; k < kListLength; ++k) {
    const int j = water.lists[k * water.count + i];
    const float4 p = water.position[j];  // 16 bytes in one instruction
    const float4 v = water.velocity[j];
    const float3 d = {position.x - p.x, position.y - p.y, position.z - p.z};
    const float squared = d.x * d.x + d.y * d.y + d.z * d.z;

    // No branch: clamping makes the weight zero out of reach, and d is zero for the particle
    // itself.
    const float distance = squared * rsqrtf(squared + 1e-30F);
    const float near = fmaxf(1 - distance * inverse_support, 0);
    const float weight = near * near * near;
    const float separation =
        (velocity.x - v.x) * d.x + (velocity.y - v.y) * d.y + (velocity.z - v.z) * d.z;
    const float friction = __fdividef(fminf(separation, 0), (position.w + p.w) * (squared + 0.01F));
    const float push = (velocity.w + v.w - water.viscosity * friction) * weight;
    sum = {sum.x + push * d.x, sum.y + push * d.y, sum.z + push * d.z, sum.w - weight * separation};
  }
  water.rates[i] = sum;
}

int main() { time_forces(); }
