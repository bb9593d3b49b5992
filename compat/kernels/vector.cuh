// Arithmetic on float3. In 2D, y is a constant zero, so the compiler drops its share of the work.
#pragma once

#include "options.cuh"

namespace spillway::kernels {

__device__ inline float3 xyz(float4 v) { return {v.x, kIs3d ? v.y : 0.0F, v.z}; }
__device__ inline float4 with_w(float3 v, float w) { return {v.x, kIs3d ? v.y : 0.0F, v.z, w}; }

__device__ inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ inline float3 operator*(float s, float3 v) { return {s * v.x, s * v.y, s * v.z}; }

__device__ inline float dot(float3 a, float3 b) {
  const float in_plane = a.x * b.x + a.z * b.z;
  return kIs3d ? in_plane + a.y * b.y : in_plane;
}

__device__ inline float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

__device__ inline float3 times(float3 a, float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

__device__ inline float length_squared(float3 v) { return dot(v, v); }

}  // namespace spillway::kernels
