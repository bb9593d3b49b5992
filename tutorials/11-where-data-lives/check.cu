// The linker sends the calls that lesson.toml names through the counters here.
#include "grading.cuh"

namespace grading {

inline double bytes_copied = 0;
inline int allocations = 0;
inline std::vector<float> shown;

#define COUNT(call, tally, parameters, arguments)                          \
  cudaError_t real_##call parameters asm("__real_" #call);                 \
  cudaError_t counted_##call parameters asm("__wrap_" #call);              \
  cudaError_t counted_##call parameters {                                  \
    (tally);                                                               \
    return real_##call arguments; /* NOLINT(bugprone-macro-parentheses) */ \
  }

// NOLINTBEGIN(readability-identifier-naming): the names end in CUDA's
COUNT(cudaMemcpy, bytes_copied += bytes,
      (void* to, const void* from, size_t bytes, cudaMemcpyKind kind), (to, from, bytes, kind))
COUNT(cudaMemcpyAsync, bytes_copied += bytes,
      (void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
      (to, from, bytes, kind, stream))
COUNT(cudaMalloc, ++allocations, (void** memory, size_t bytes), (memory, bytes))
// A kernel could fill mapped memory in place of a copy, so its size counts as one.
COUNT(cudaHostAlloc, (++allocations, bytes_copied += bytes),
      (void** memory, size_t bytes, unsigned flags), (memory, bytes, flags))
COUNT(cudaMallocHost, (++allocations, bytes_copied += bytes), (void** memory, size_t bytes),
      (memory, bytes))
// NOLINTEND(readability-identifier-naming)

inline void grade() {
  if (!gpu_for("the speeds shown, and the bytes that cross the bus")) return;
  constexpr int kSteps = 8;
  std::vector<float4> expected = random_points(kDrops);
  const DeviceArray<float4> velocity(expected);
  bytes_copied = allocations = 0;
  rain(velocity, kSteps, [](float speed) {
    shown.push_back(speed);
    dawdle<<<1, 1>>>();
  });
  if (!ran() ||
      !at_most("calls of show() too many or too few", std::abs(1.0 * shown.size() - kSteps), 0,
               "Call show() once after every step."))
    return;

  double worst = 0;
  for (const float speed : shown) {
    for (float4& v : expected) v.z -= 9.81F * 0.01F;
    keep_worst(worst, speed / top_speed_of(expected) - 1);
  }
  at_most(
      "the speeds shown", worst, 1e-5,
      shown[0] == 0 || shown[1] == shown[0]
          ? "The speed was read before the kernel had written it. Mapped memory needs no copy, but "
            "it still needs the wait that the copy used to do."
          : "Each speed must be that of the step just taken.");
  at_most("bytes across the bus in a step", bytes_copied / kSteps, 64,
          "to_host() copies every drop, to learn one number. Let find_top_speed() find it where "
          "the drops are.");
  at_most("allocations", allocations, 2,
          "Allocating is slow, and freeing waits for the GPU. Do it once, before the loop.");
}

}  // namespace grading
