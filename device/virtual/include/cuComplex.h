// Complex numbers: x is the real part, and y the imaginary part.
#pragma once

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

#define SPILLWAY_COMPLEX_FUNCTION \
  static __host__ __device__ __inline__ __attribute__((always_inline, nodebug))
// `f` is the suffix of the names for floats.
#define SPILLWAY_COMPLEX(C, T, f)                                                    \
  SPILLWAY_COMPLEX_FUNCTION C make_##C(T x, T y) { return {x, y}; }                  \
  SPILLWAY_COMPLEX_FUNCTION T cuCreal##f(C a) { return a.x; }                        \
  SPILLWAY_COMPLEX_FUNCTION T cuCimag##f(C a) { return a.y; }                        \
  SPILLWAY_COMPLEX_FUNCTION T cuCabs##f(C a) { return hypot##f(a.x, a.y); }          \
  SPILLWAY_COMPLEX_FUNCTION C cuConj##f(C a) { return {a.x, -a.y}; }                 \
  SPILLWAY_COMPLEX_FUNCTION C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; } \
  SPILLWAY_COMPLEX_FUNCTION C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; } \
  SPILLWAY_COMPLEX_FUNCTION C cuCmul##f(C a, C b) {                                  \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                           \
  }                                                                                  \
  SPILLWAY_COMPLEX_FUNCTION C cuCdiv##f(C a, C b) {                                  \
    const T length = cuCabs##f(b);                                                   \
    return cuCmul##f({a.x / length, a.y / length}, {b.x / length, -b.y / length});   \
  }
SPILLWAY_COMPLEX(cuFloatComplex, float, f)
SPILLWAY_COMPLEX(cuDoubleComplex, double, )
SPILLWAY_COMPLEX_FUNCTION cuComplex make_cuComplex(float x, float y) { return {x, y}; }
#undef SPILLWAY_COMPLEX
#undef SPILLWAY_COMPLEX_FUNCTION
