// A sum over the threads of a block of kPartThreads. Its order is fixed, so the same run always
// gives the same bits. Atomics would not.
#pragma once

#include "clusters.cuh"
#include "parts.h"

namespace spillway::kernels {

// Every thread of the block must call this, and every thread gets the total.
__device__ inline float total_over_block(float value) {
  __shared__ float of_warps[kPartThreads / kWarpSize];
  TotalOverLanes<kWarpSize>{}(value);
  if (threadIdx.x % kWarpSize == 0) of_warps[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  float total = 0.0F;
  for (const float part : of_warps) total += part;
  __syncthreads();  // the next call may overwrite the array
  return total;
}

__device__ inline float3 total_over_block(float3 v) {
  return {total_over_block(v.x), total_over_block(v.y), total_over_block(v.z)};
}

__device__ inline ForceAndTorque total_over_block(const ForceAndTorque& load) {
  return {total_over_block(load.force), total_over_block(load.torque)};
}

__device__ inline void add_force(ForceAndTorque& load, float3 arm, float3 force) {
  load = {load.force + force, load.torque + cross(arm, force)};
}

}  // namespace spillway::kernels
