#include "grading.cuh"

// The rules look at this kernel, and the CPU runs the function that it calls.
__global__ void __maxnreg__(40) graded(const float4* neighbours, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = spread_of(neighbours + i * 16);
}

namespace grading {

// By the mean over all pairs, which needs no centre.
inline double error_at(float distance_from_origin) {
  double worst = 0;
  for (int particle = 0; particle < 100; ++particle) {
    const std::vector<float4> points = random_points(16, distance_from_origin, 0.05F);
    double expected = 0;
    for (const float4& a : points) {
      for (const float4& b : points)
        expected += std::pow(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z), 2) / (2 * 16 * 16);
    }
    keep_worst(worst, spread_of(points.data()) / expected - 1);
  }
  return worst;
}

inline void grade() {
  if (at_most("the spread, near the origin", error_at(0), 1e-4,
              "The result has changed. It must still be the mean over all 16 neighbours."))
    at_most(
        "the spread, 100 m away", error_at(100), 1e-3,
        "Two large and nearly equal numbers are subtracted, and the digits that differ are lost. "
        "Measure from one of the neighbours, and not from the origin.");
}

}  // namespace grading
