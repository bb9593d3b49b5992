// Arithmetic on float3. In 2D, y is a constant zero, so the compiler drops its share of the work.
#pragma once

#include "options.cuh"
#include "world.h"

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

// dot(vertical, v), for a vector that is parallel to gravity. That is usually along z.
__device__ inline float dot_with_vertical(float3 vertical, float3 v) {
  return kTiltedGravity ? dot(vertical, v) : vertical.z * v.z;
}

__device__ inline float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Component by component.
__device__ inline float3 times(float3 a, float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

__device__ inline float length_squared(float3 v) { return dot(v, v); }

// Whether p is in the box, when that has grown by `margin` on every side.
// With maxima instead of &&, there are no branches, and no load waits for the one before it.
__device__ inline bool contains(const Box box, float3 p, float margin) {
  const float3 below = box.min - p;
  const float3 above = p - box.max;
  const float in_plane = fmaxf(fmaxf(below.x, above.x), fmaxf(below.z, above.z));
  return (kIs3d ? fmaxf(in_plane, fmaxf(below.y, above.y)) : in_plane) <= margin;
}

}  // namespace spillway::kernels
