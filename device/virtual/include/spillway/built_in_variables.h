// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define SPILLWAY_CONVERSIONS(variable)                                                         \
  __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return {x, y, z}; } \
  __device__ inline __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }

SPILLWAY_CONVERSIONS(threadIdx)
SPILLWAY_CONVERSIONS(blockIdx)
SPILLWAY_CONVERSIONS(blockDim)
SPILLWAY_CONVERSIONS(gridDim)
#undef SPILLWAY_CONVERSIONS
