#include "grading.cuh"

// The rules look at this kernel, and the CPU runs the function that it calls.
__global__ void graded(const float* distances, int count, float* out) {
  out[threadIdx.x] = eighth_nearest(distances + threadIdx.x * count, count);
}

namespace grading {

// The distances are multiples of 1 / levels.
inline int wrong_answers(float levels) {
  int wrong = 0;
  for (int count = 8; count < 200; ++count) {
    std::vector<float> distances = random_floats(count);
    for (float& distance : distances) distance = std::floor(distance * levels) / levels;
    const float found = eighth_nearest(distances.data(), count);
    std::sort(distances.begin(), distances.end());
    wrong += found == distances[7] ? 0 : 1;
  }
  return wrong;
}

inline void grade() {
  if (at_most("wrong answers", wrong_answers(1 << 24), 0,
              "A new distance pushes the larger ones along. Is a slot overwritten before its old "
              "value is handed on?"))
    at_most("wrong answers where distances are equal", wrong_answers(16), 0,
            "Two equal distances count as two.");
}

}  // namespace grading
