// Half-precision numbers, alone and in pairs. clang's _Float16 does the arithmetic.
#pragma once

#include <type_traits>

#define SPILLWAY_HALF __host__ __device__ __inline__ __attribute__((always_inline, nodebug))

struct alignas(2) __half {
  _Float16 value;

  __half() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  SPILLWAY_HALF __half(Number number) : value(static_cast<_Float16>(number)) {}
  SPILLWAY_HALF operator float() const { return value; }
};
struct alignas(4) __half2 {
  __half x, y;
};
using half = __half;
using half2 = __half2;

SPILLWAY_HALF __half __spillway_half(_Float16 value) { return __builtin_bit_cast(__half, value); }
SPILLWAY_HALF __half __float2half(float a) { return a; }
SPILLWAY_HALF __half __float2half_rn(float a) { return a; }
SPILLWAY_HALF __half __double2half(double a) { return a; }
SPILLWAY_HALF __half __int2half_rn(int a) { return a; }
SPILLWAY_HALF float __half2float(__half a) { return a; }
SPILLWAY_HALF unsigned short __half_as_ushort(__half a) {
  return __builtin_bit_cast(unsigned short, a);
}
SPILLWAY_HALF __half __ushort_as_half(unsigned short a) { return __builtin_bit_cast(__half, a); }

SPILLWAY_HALF __half2 make_half2(__half x, __half y) { return {x, y}; }
SPILLWAY_HALF __half2 __halves2half2(__half x, __half y) { return {x, y}; }
SPILLWAY_HALF __half2 __half2half2(__half a) { return {a, a}; }
SPILLWAY_HALF __half2 __float2half2_rn(float a) { return {a, a}; }
SPILLWAY_HALF __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
SPILLWAY_HALF __half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
SPILLWAY_HALF float2 __half22float2(__half2 a) { return {a.x, a.y}; }
SPILLWAY_HALF __half __low2half(__half2 a) { return a.x; }
SPILLWAY_HALF __half __high2half(__half2 a) { return a.y; }
SPILLWAY_HALF float __low2float(__half2 a) { return a.x; }
SPILLWAY_HALF float __high2float(__half2 a) { return a.y; }

#define SPILLWAY_ARITHMETIC(sign, name, pair_name)                                           \
  SPILLWAY_HALF __half operator sign(__half a, __half b) {                                   \
    return __spillway_half(a.value sign b.value);                                            \
  }                                                                                          \
  SPILLWAY_HALF __half2 operator sign(__half2 a, __half2 b) {                                \
    return {a.x sign b.x, a.y sign b.y};                                                     \
  }                                                                                          \
  SPILLWAY_HALF __half& operator sign## = (__half & a, __half b) { return a = a sign b; }    \
  SPILLWAY_HALF __half2& operator sign## = (__half2 & a, __half2 b) { return a = a sign b; } \
  SPILLWAY_HALF __half name(__half a, __half b) { return a sign b; }                         \
  SPILLWAY_HALF __half2 pair_name(__half2 a, __half2 b) { return a sign b; }
SPILLWAY_ARITHMETIC(+, __hadd, __hadd2)
SPILLWAY_ARITHMETIC(-, __hsub, __hsub2)
SPILLWAY_ARITHMETIC(*, __hmul, __hmul2)
SPILLWAY_ARITHMETIC(/, __hdiv, __h2div)
#undef SPILLWAY_ARITHMETIC

#define SPILLWAY_COMPARISON(sign, name)                                                 \
  SPILLWAY_HALF bool operator sign(__half a, __half b) { return a.value sign b.value; } \
  SPILLWAY_HALF bool name(__half a, __half b) { return a sign b; }
SPILLWAY_COMPARISON(==, __heq)
SPILLWAY_COMPARISON(!=, __hneu)
SPILLWAY_COMPARISON(<, __hlt)
SPILLWAY_COMPARISON(<=, __hle)
SPILLWAY_COMPARISON(>, __hgt)
SPILLWAY_COMPARISON(>=, __hge)
#undef SPILLWAY_COMPARISON

SPILLWAY_HALF __half operator-(__half a) { return __spillway_half(-a.value); }
SPILLWAY_HALF __half __hneg(__half a) { return -a; }
SPILLWAY_HALF __half __habs(__half a) { return fabsf(a); }
SPILLWAY_HALF __half __hmin(__half a, __half b) { return fminf(a, b); }
SPILLWAY_HALF __half __hmax(__half a, __half b) { return fmaxf(a, b); }
SPILLWAY_HALF __half hsqrt(__half a) { return sqrtf(a); }
SPILLWAY_HALF __half hexp(__half a) { return expf(a); }
SPILLWAY_HALF __half hlog(__half a) { return logf(a); }
SPILLWAY_BUILT_IN __half __hfma(__half a, __half b, __half c) {
  return __spillway_half(__builtin_elementwise_fma(a.value, b.value, c.value));
}
SPILLWAY_BUILT_IN __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
#undef SPILLWAY_HALF
