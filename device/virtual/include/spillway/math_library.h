// clang's headers turn sinf() into __nv_sinf(), and so on. With a real card, NVIDIA's library
// defines those functions. These are the virtual GPU's definitions. A function that is missing here
// stays a call, and the virtual GPU refuses it by name.
#pragma once

#include "library_functions.h"

#define SPILLWAY_DEFINE extern "C" __device__ __inline__ __attribute__((always_inline, nodebug))

// A function that is one instruction. `in` and `out` are the letters of their register classes.
#define SPILLWAY_ONE(name, Out, out, In, in, instruction)  \
  SPILLWAY_DEFINE Out __nv_##name(In a) {                  \
    Out result;                                            \
    asm(instruction " %0, %1;" : "=" out(result) : in(a)); \
    return result;                                         \
  }
#define SPILLWAY_TWO(name, T, letter, instruction)                               \
  SPILLWAY_DEFINE T __nv_##name(T a, T b) {                                      \
    T result;                                                                    \
    asm(instruction " %0, %1, %2;" : "=" letter(result) : letter(a), letter(b)); \
    return result;                                                               \
  }

#define SPILLWAY_LIBRARY(name)                                           \
  SPILLWAY_ONE(name##f, float, "f", float, "f", "library." #name ".f32") \
  SPILLWAY_ONE(name, double, "d", double, "d", "library." #name ".f64")
SPILLWAY_FUNCTIONS_OF_ONE(SPILLWAY_LIBRARY)
#undef SPILLWAY_LIBRARY
#define SPILLWAY_LIBRARY(name)                               \
  SPILLWAY_TWO(name##f, float, "f", "library." #name ".f32") \
  SPILLWAY_TWO(name, double, "d", "library." #name ".f64")
SPILLWAY_FUNCTIONS_OF_TWO(SPILLWAY_LIBRARY)
#undef SPILLWAY_LIBRARY

// `f` is the suffix of the names for T: sinf for float, and sin for double.
#define SPILLWAY_MATHS(T, f)                                                                       \
  SPILLWAY_DEFINE T __nv_fabs##f(T a) { return __builtin_fabs##f(a); }                             \
  SPILLWAY_DEFINE T __nv_floor##f(T a) { return __builtin_floor##f(a); }                           \
  SPILLWAY_DEFINE T __nv_ceil##f(T a) { return __builtin_ceil##f(a); }                             \
  SPILLWAY_DEFINE T __nv_trunc##f(T a) { return __builtin_trunc##f(a); }                           \
  SPILLWAY_DEFINE T __nv_rint##f(T a) { return __builtin_rint##f(a); }                             \
  SPILLWAY_DEFINE T __nv_nearbyint##f(T a) { return __builtin_rint##f(a); }                        \
  SPILLWAY_DEFINE T __nv_sqrt##f(T a) { return __builtin_elementwise_sqrt(a); }                    \
  SPILLWAY_DEFINE T __nv_rsqrt##f(T a) { return 1 / __nv_sqrt##f(a); }                             \
  SPILLWAY_DEFINE T __nv_rcbrt##f(T a) { return 1 / __nv_cbrt##f(a); }                             \
  SPILLWAY_DEFINE T __nv_fmin##f(T a, T b) { return __builtin_fmin##f(a, b); }                     \
  SPILLWAY_DEFINE T __nv_fmax##f(T a, T b) { return __builtin_fmax##f(a, b); }                     \
  SPILLWAY_DEFINE T __nv_copysign##f(T a, T b) { return __builtin_copysign##f(a, b); }             \
  SPILLWAY_DEFINE T __nv_fma##f(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }      \
  SPILLWAY_DEFINE T __nv_powi##f(T a, int n) { return __nv_pow(a, n); }                            \
  SPILLWAY_DEFINE T __nv_exp10##f(T a) { return __nv_pow##f(10, a); }                              \
  SPILLWAY_DEFINE T __nv_ldexp##f(T a, int n) {                                                    \
    return a * __nv_exp2(n / 2) * __nv_exp2(n - n / 2);                                            \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_scalbn##f(T a, int n) { return __nv_ldexp##f(a, n); }                     \
  SPILLWAY_DEFINE T __nv_normcdf##f(T a) { return 0.5 * __nv_erfc(-M_SQRT1_2 * a); }               \
  SPILLWAY_DEFINE T __nv_sinpi##f(T a) {                                                           \
    return a == __nv_rint##f(a) ? 0 * a : __nv_sin(M_PI * __nv_remainder(a, 2));                   \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_cospi##f(T a) { return __nv_sinpi(0.5 - __nv_remainder(a, 2)); }          \
  SPILLWAY_DEFINE T __nv_norm3d##f(T a, T b, T c) {                                                \
    return __nv_hypot##f(__nv_hypot##f(a, b), c);                                                  \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_rnorm3d##f(T a, T b, T c) { return 1 / __nv_norm3d##f(a, b, c); }         \
  SPILLWAY_DEFINE T __nv_norm4d##f(T a, T b, T c, T d) {                                           \
    return __nv_hypot##f(__nv_norm3d##f(a, b, c), d);                                              \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_rnorm4d##f(T a, T b, T c, T d) { return 1 / __nv_norm4d##f(a, b, c, d); } \
  SPILLWAY_DEFINE T __nv_rhypot##f(T a, T b) { return 1 / __nv_hypot##f(a, b); }                   \
  SPILLWAY_DEFINE void __nv_sincos##f(T a, T* s, T* c) {                                           \
    *s = __nv_sin##f(a), *c = __nv_cos##f(a);                                                      \
  }                                                                                                \
  SPILLWAY_DEFINE void __nv_sincospi##f(T a, T* s, T* c) {                                         \
    *s = __nv_sinpi##f(a), *c = __nv_cospi##f(a);                                                  \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_modf##f(T a, T* whole) {                                                  \
    *whole = __nv_trunc##f(a);                                                                     \
    return __nv_copysign##f(__builtin_isinf(a) ? 0 : a - *whole, a);                               \
  }                                                                                                \
  SPILLWAY_DEFINE T __nv_frexp##f(T a, int* n) {                                                   \
    *n = a == 0 || !__builtin_isfinite(a) ? 0 : static_cast<int>(__nv_logb##f(a)) + 1;             \
    return __nv_ldexp##f(a, -*n);                                                                  \
  }                                                                                                \
  SPILLWAY_DEFINE long long __nv_llrint##f(T a) { return __nv_rint##f(a); }                        \
  SPILLWAY_DEFINE long long __nv_llround##f(T a) { return __nv_round##f(a); }
SPILLWAY_MATHS(double, )
SPILLWAY_MATHS(float, f)
#undef SPILLWAY_MATHS

SPILLWAY_DEFINE int __nv_isnanf(float a) { return __builtin_isnan(a); }
SPILLWAY_DEFINE int __nv_isnand(double a) { return __builtin_isnan(a); }
SPILLWAY_DEFINE int __nv_isinff(float a) { return __builtin_isinf(a); }
SPILLWAY_DEFINE int __nv_isinfd(double a) { return __builtin_isinf(a); }
SPILLWAY_DEFINE int __nv_finitef(float a) { return __builtin_isfinite(a); }
SPILLWAY_DEFINE int __nv_isfinited(double a) { return __builtin_isfinite(a); }
SPILLWAY_DEFINE int __nv_signbitf(float a) { return __builtin_signbit(a); }
SPILLWAY_DEFINE int __nv_signbitd(double a) { return __builtin_signbit(a); }

// A card computes these quickly and approximately. Here they have the full precision.
SPILLWAY_DEFINE float __nv_fast_sinf(float a) { return __nv_sinf(a); }
SPILLWAY_DEFINE float __nv_fast_cosf(float a) { return __nv_cosf(a); }
SPILLWAY_DEFINE float __nv_fast_tanf(float a) { return __nv_tanf(a); }
SPILLWAY_DEFINE float __nv_fast_expf(float a) { return __nv_expf(a); }
SPILLWAY_DEFINE float __nv_fast_exp10f(float a) { return __nv_exp10f(a); }
SPILLWAY_DEFINE float __nv_fast_logf(float a) { return __nv_logf(a); }
SPILLWAY_DEFINE float __nv_fast_log2f(float a) { return __nv_log2f(a); }
SPILLWAY_DEFINE float __nv_fast_log10f(float a) { return __nv_log10f(a); }
SPILLWAY_DEFINE float __nv_fast_powf(float a, float b) { return __nv_powf(a, b); }
SPILLWAY_DEFINE float __nv_fast_fdividef(float a, float b) { return a / b; }
SPILLWAY_DEFINE void __nv_fast_sincosf(float a, float* s, float* c) { __nv_sincosf(a, s, c); }

// Arithmetic that rounds to nearest, and that the compiler may not fuse.
#define SPILLWAY_UNFUSED(name, operation)                     \
  SPILLWAY_TWO(f##name##_rn, float, "f", operation ".rn.f32") \
  SPILLWAY_TWO(d##name##_rn, double, "d", operation ".rn.f64")
SPILLWAY_UNFUSED(add, "add")
SPILLWAY_UNFUSED(sub, "sub")
SPILLWAY_UNFUSED(mul, "mul")
SPILLWAY_UNFUSED(div, "div")
#undef SPILLWAY_UNFUSED
SPILLWAY_DEFINE float __nv_fmaf_rn(float a, float b, float c) { return __nv_fmaf(a, b, c); }
SPILLWAY_DEFINE double __nv_fma_rn(double a, double b, double c) { return __nv_fma(a, b, c); }
SPILLWAY_DEFINE float __nv_fsqrt_rn(float a) { return __nv_sqrtf(a); }
SPILLWAY_DEFINE double __nv_dsqrt_rn(double a) { return __nv_sqrt(a); }
SPILLWAY_DEFINE float __nv_frsqrt_rn(float a) { return __nv_rsqrt(a); }
SPILLWAY_DEFINE float __nv_frcp_rn(float a) { return 1 / a; }
SPILLWAY_DEFINE double __nv_drcp_rn(double a) { return 1 / a; }
SPILLWAY_ONE(saturatef, float, "f", float, "f", "cvt.sat.f32.f32")

// Conversions. Those to integers have each of the four ways to round.
#define SPILLWAY_TO_INTEGER(name, Out, out, In, in, types)    \
  SPILLWAY_ONE(name##_rn, Out, out, In, in, "cvt.rni." types) \
  SPILLWAY_ONE(name##_rz, Out, out, In, in, "cvt.rzi." types) \
  SPILLWAY_ONE(name##_rd, Out, out, In, in, "cvt.rmi." types) \
  SPILLWAY_ONE(name##_ru, Out, out, In, in, "cvt.rpi." types)
#define SPILLWAY_CONVERSIONS(name, T, letter, type)                       \
  SPILLWAY_TO_INTEGER(float2##name, T, letter, float, "f", type ".f32")   \
  SPILLWAY_TO_INTEGER(double2##name, T, letter, double, "d", type ".f64") \
  SPILLWAY_DEFINE float __nv_##name##2float_rn(T a) { return a; }         \
  SPILLWAY_DEFINE double __nv_##name##2double_rn(T a) { return a; }
SPILLWAY_CONVERSIONS(int, int, "r", "s32")
SPILLWAY_CONVERSIONS(uint, unsigned, "r", "u32")
SPILLWAY_CONVERSIONS(ll, long long, "l", "s64")
SPILLWAY_CONVERSIONS(ull, unsigned long long, "l", "u64")
#undef SPILLWAY_CONVERSIONS
#undef SPILLWAY_TO_INTEGER
SPILLWAY_DEFINE float __nv_double2float_rn(double a) { return a; }

SPILLWAY_DEFINE int __nv_float_as_int(float a) { return __builtin_bit_cast(int, a); }
SPILLWAY_DEFINE unsigned __nv_float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
SPILLWAY_DEFINE float __nv_int_as_float(int a) { return __builtin_bit_cast(float, a); }
SPILLWAY_DEFINE float __nv_uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
SPILLWAY_DEFINE unsigned long long __nv_double_as_longlong(double a) {
  return __builtin_bit_cast(long long, a);
}
SPILLWAY_DEFINE double __nv_longlong_as_double(long long a) {
  return __builtin_bit_cast(double, a);
}
SPILLWAY_DEFINE int __nv_double2hiint(double a) { return __nv_double_as_longlong(a) >> 32; }
SPILLWAY_DEFINE int __nv_double2loint(double a) { return __nv_double_as_longlong(a); }
SPILLWAY_DEFINE double __nv_hiloint2double(int high, int low) {
  return __nv_longlong_as_double(static_cast<unsigned long long>(high) << 32 |
                                 static_cast<unsigned>(low));
}

// Integers.
#define SPILLWAY_MIN_MAX(prefix, T)                                        \
  SPILLWAY_DEFINE T __nv_##prefix##min(T a, T b) { return a < b ? a : b; } \
  SPILLWAY_DEFINE T __nv_##prefix##max(T a, T b) { return a > b ? a : b; }
SPILLWAY_MIN_MAX(, int)
SPILLWAY_MIN_MAX(u, unsigned)
SPILLWAY_MIN_MAX(ll, long long)
SPILLWAY_MIN_MAX(ull, unsigned long long)
#undef SPILLWAY_MIN_MAX
SPILLWAY_DEFINE int __nv_abs(int a) { return __builtin_elementwise_abs(a); }
SPILLWAY_DEFINE long long __nv_llabs(long long a) { return __builtin_elementwise_abs(a); }
SPILLWAY_DEFINE int __nv_popc(unsigned a) { return __builtin_popcount(a); }
SPILLWAY_DEFINE int __nv_popcll(unsigned long long a) { return __builtin_popcountll(a); }
SPILLWAY_DEFINE int __nv_clz(int a) { return __builtin_clzg(static_cast<unsigned>(a), 32); }
SPILLWAY_DEFINE int __nv_clzll(long long a) {
  return __builtin_clzg(static_cast<unsigned long long>(a), 64);
}
SPILLWAY_DEFINE int __nv_ffs(int a) { return __builtin_ffs(a); }
SPILLWAY_DEFINE int __nv_ffsll(long long a) { return __builtin_ffsll(a); }
SPILLWAY_DEFINE unsigned __nv_brev(unsigned a) { return __builtin_bitreverse32(a); }
SPILLWAY_DEFINE unsigned long long __nv_brevll(unsigned long long a) {
  return __builtin_bitreverse64(a);
}
SPILLWAY_DEFINE int __nv_byte_perm(int a, int b, int selector) {
  return __nvvm_prmt(a, b, selector & 0x7777);
}
SPILLWAY_DEFINE int __nv_mul24(int a, int b) {
  return (a << 8 >> 8) * static_cast<long long>(b << 8 >> 8);
}
SPILLWAY_DEFINE unsigned __nv_umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}
SPILLWAY_DEFINE int __nv_sad(int a, int b, int c) { return (a < b ? b - a : a - b) + c; }
SPILLWAY_DEFINE unsigned __nv_usad(unsigned a, unsigned b, unsigned c) {
  return (a < b ? b - a : a - b) + c;
}
SPILLWAY_DEFINE int __nv_hadd(int a, int b) { return (0LL + a + b) >> 1; }
SPILLWAY_DEFINE int __nv_rhadd(int a, int b) { return (1LL + a + b) >> 1; }
SPILLWAY_DEFINE int __nv_uhadd(unsigned a, unsigned b) { return (0LL + a + b) >> 1; }
SPILLWAY_DEFINE unsigned __nv_urhadd(unsigned a, unsigned b) { return (1LL + a + b) >> 1; }
SPILLWAY_TWO(mulhi, int, "r", "mul.hi.s32")
SPILLWAY_TWO(umulhi, unsigned, "r", "mul.hi.u32")
SPILLWAY_TWO(mul64hi, long long, "l", "mul.hi.s64")
SPILLWAY_TWO(umul64hi, unsigned long long, "l", "mul.hi.u64")

#undef SPILLWAY_TWO
#undef SPILLWAY_ONE
#undef SPILLWAY_DEFINE
