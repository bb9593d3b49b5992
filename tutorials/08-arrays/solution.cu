// Lesson 8, worked: visit every slot every time, so that no index depends on the data.

constexpr int kKept = 8;

// Each slot keeps the smaller of two and hands the larger on. That is more comparisons than an
// insertion makes, but they are all on registers, and all threads of a warp make the same ones.
__host__ __device__ inline float eighth_nearest(const float* distances, int count) {
  float nearest[kKept];
  for (float& distance : nearest) distance = INFINITY;
  for (int j = 0; j < count; ++j) {
    float carried = distances[j];
#pragma unroll
    for (float& kept : nearest) {
      const float larger = fmaxf(kept, carried);
      kept = fminf(kept, carried);
      carried = larger;
    }
  }
  return nearest[kKept - 1];
}

__global__ void reaches(const float* distances, int count, float* out) {
  out[threadIdx.x] = eighth_nearest(distances + threadIdx.x * count, count);
}
