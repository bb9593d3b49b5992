#include "grading.cuh"

namespace grading {

inline void grade() {
  if (!gpu_for("the errors that measure() returns, and its results")) return;
  const std::vector<float> values = random_floats(kGauges * kReadings);
  const Fenced<float> readings(values);
  const MappedArray<float> scatter(4096);

  at_most("refused launches reported as a success",
          measure(readings.get(), scatter.get(), 2048) == cudaSuccess ? 1 : 0, 0,
          "A block of 2,048 threads is always refused, yet measure() returned cudaSuccess. Waiting "
          "does not report a refusal; cudaGetLastError() does.");
  cudaGetLastError();
  check(cudaDeviceSynchronize());

  dawdle<<<1, 1>>>();
  const cudaError_t answer = measure(readings.get(), scatter.get(), kGauges);
  const bool still_running = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  const cudaError_t left_over = cudaGetLastError();
  const bool refused =
      answer != cudaSuccess || (left_over != cudaSuccess && left_over != cudaErrorNotReady);
  if (!at_most("launches of 400 threads refused", refused ? 1 : 0, 0,
               "The block needs more registers than the SM can give it.") ||
      !ran())
    return;
  at_most("returns while the kernel is still running", still_running ? 1 : 0, 0,
          "A launch only joins a queue. Wait with cudaDeviceSynchronize(), and return its answer.");

  double worst = 0;
  for (int gauge = 0; gauge < kGauges; ++gauge)
    keep_worst(worst, scatter.get()[gauge] / scatter_of(values.data(), gauge) - 1);
  at_most("all 400 results, against the CPU", worst, 1e-5,
          "Every gauge needs its result: keep the one block of `threads` threads.");
}

}  // namespace grading
