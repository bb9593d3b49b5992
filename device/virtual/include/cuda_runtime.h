// What a CUDA file may use on the virtual GPU. clang reads this header before the file's first
// line, as nvcc does with the toolkit's header of the same name. No header of the toolkit is used.
// The headers called __clang_cuda_*.h are part of clang.
#pragma once

#define CUDA_VERSION 13000
#define CUDART_VERSION 13000
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(registers)  // the real compiler's report already shows its effect
#define CUDART_CB
#define CUDARTAPI

// Every function of these headers is inlined. `nodebug` gives its instructions the line of its
// caller.
#define SPILLWAY_BUILT_IN static __device__ __inline__ __attribute__((always_inline, nodebug))

// clang-format off: each of these needs the ones before it
#include <__clang_cuda_math_forward_declares.h>
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <cmath>
#include <cstdlib>

#include "spillway/vector_types.h"
#include "spillway/runtime_api.h"
#include "spillway/runtime_wrappers.h"
#include "spillway/runtime_hints.h"
#include "spillway/built_in_variables.h"
#include "spillway/math_library.h"
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include "spillway/device_functions.h"
#include "spillway/warp_functions.h"
#include "spillway/atomics.h"
#include <new>
// clang-format on

// clang also reads each kernel while it compiles the host code, where this macro is not defined.
#ifndef __CUDA_ARCH__
constexpr int __CUDA_ARCH__ = 0;
#endif
