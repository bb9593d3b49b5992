// char1 to double4, with their make_ functions, and dim3.
#pragma once

#define SPILLWAY_MAKE static __host__ __device__ __inline__ __attribute__((always_inline, nodebug))
#define SPILLWAY_VECTORS(name, T)                                               \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  SPILLWAY_MAKE name##1 make_##name##1(T x) { return {x}; }                     \
  SPILLWAY_MAKE name##2 make_##name##2(T x, T y) { return {x, y}; }             \
  SPILLWAY_MAKE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }     \
  SPILLWAY_MAKE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

SPILLWAY_VECTORS(char, signed char)
SPILLWAY_VECTORS(uchar, unsigned char)
SPILLWAY_VECTORS(short, short)
SPILLWAY_VECTORS(ushort, unsigned short)
SPILLWAY_VECTORS(int, int)
SPILLWAY_VECTORS(uint, unsigned)
SPILLWAY_VECTORS(long, long)
SPILLWAY_VECTORS(ulong, unsigned long)
SPILLWAY_VECTORS(longlong, long long)
SPILLWAY_VECTORS(ulonglong, unsigned long long)
SPILLWAY_VECTORS(float, float)
SPILLWAY_VECTORS(double, double)
#undef SPILLWAY_VECTORS
#undef SPILLWAY_MAKE

struct dim3 {
  unsigned x, y, z;

  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
