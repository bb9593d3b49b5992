// For a check that counts the bytes which an answer copies between the host and the GPU. Its
// lesson.toml must name cudaMemcpy and cudaMemcpyAsync in counted_calls.
#pragma once

#include "grading.cuh"

namespace grading {

inline double bytes_copied = 0;

inline bool is_on_device(const void* pointer) {
  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type == cudaMemoryTypeDevice;
}

inline void count_copy(const void* to, const void* from, size_t bytes) {
  if (is_on_device(to) != is_on_device(from)) bytes_copied += bytes;
}

// Defines the function that the linker calls in place of `call`. It evaluates `tally` first.
#define COUNT(call, tally, parameters, arguments)                          \
  cudaError_t real_##call parameters asm("__real_" #call);                 \
  cudaError_t counted_##call parameters asm("__wrap_" #call);              \
  cudaError_t counted_##call parameters {                                  \
    (tally);                                                               \
    return real_##call arguments; /* NOLINT(bugprone-macro-parentheses) */ \
  }

// NOLINTBEGIN(readability-identifier-naming): the names end in CUDA's
COUNT(cudaMemcpy, count_copy(to, from, bytes),
      (void* to, const void* from, size_t bytes, cudaMemcpyKind kind), (to, from, bytes, kind))
COUNT(cudaMemcpyAsync, count_copy(to, from, bytes),
      (void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
      (to, from, bytes, kind, stream))
// NOLINTEND(readability-identifier-naming)

}  // namespace grading
