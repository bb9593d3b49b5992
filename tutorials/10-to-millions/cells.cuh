// A unit square of square cells, each as wide as a particle reaches, numbered row by row.
#pragma once

#include "course.cuh"

constexpr int kSide = 32;
constexpr int kCells = kSide * kSide;
constexpr float kReach = 1.0F / kSide;

__host__ __device__ inline int column_of(float2 point) { return point.x * kSide; }
__host__ __device__ inline int row_of(float2 point) { return point.y * kSide; }
__host__ __device__ inline int cell_of(float2 point) {
  return row_of(point) * kSide + column_of(point);
}

inline long long tests_made = 0;  // on the CPU, where the check counts them

// A point is near itself.
__host__ __device__ inline bool is_near(float2 a, float2 b) {
#ifndef __CUDA_ARCH__
  ++tests_made;
#endif
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) < kReach * kReach;
}
