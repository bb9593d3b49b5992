// The device functions that clang's headers leave to the toolkit.
#pragma once

extern "C" {
__device__ int vprintf(const char* format, const char* arguments);
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* memory) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_bytes);
// assert() of the C library calls this.
SPILLWAY_BUILT_IN void __assert_fail(const char* condition, const char* file, unsigned line,
                                     const char* function) {
  __assertfail(condition, file, line, function, 1);
}
}

namespace std {
using ::printf;
}

SPILLWAY_BUILT_IN void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

// min() and max() of any two numbers, on the host too. clang has the device's for two ints.
#define SPILLWAY_ANYWHERE \
  static __host__ __device__ __inline__ __attribute__((always_inline, nodebug))
#define SPILLWAY_MIN_MAX(Result, A, B)     \
  SPILLWAY_ANYWHERE Result min(A a, B b) { \
    const Result x = a, y = b;             \
    return x < y || y != y ? x : y;        \
  }                                        \
  SPILLWAY_ANYWHERE Result max(A a, B b) { \
    const Result x = a, y = b;             \
    return x > y || y != y ? x : y;        \
  }
#define SPILLWAY_MIXED(Result, Other)      \
  SPILLWAY_MIN_MAX(Result, Result, Result) \
  SPILLWAY_MIN_MAX(Result, Result, Other)  \
  SPILLWAY_MIN_MAX(Result, Other, Result)
static __host__ inline int min(int a, int b) { return a < b ? a : b; }
static __host__ inline int max(int a, int b) { return a > b ? a : b; }
SPILLWAY_MIN_MAX(long, long, long)
SPILLWAY_MIN_MAX(long long, long long, long long)
SPILLWAY_MIXED(unsigned, int)
SPILLWAY_MIXED(unsigned long, long)
SPILLWAY_MIXED(unsigned long long, long long)
SPILLWAY_MIXED(double, float)
SPILLWAY_ANYWHERE float min(float a, float b) { return __builtin_fminf(a, b); }
SPILLWAY_ANYWHERE float max(float a, float b) { return __builtin_fmaxf(a, b); }
#undef SPILLWAY_MIXED
#undef SPILLWAY_MIN_MAX
#undef SPILLWAY_ANYWHERE
static __host__ inline float rsqrtf(float a) { return 1 / sqrtf(a); }
static __host__ inline double rsqrt(double a) { return 1 / sqrt(a); }

// The virtual GPU has no caches, so a load or a store with a cache hint is a plain one.
#define SPILLWAY_HINTED(load, store)                      \
  template <class T>                                      \
  SPILLWAY_BUILT_IN T load(const T* address) {            \
    return *address;                                      \
  }                                                       \
  template <class T, class Value>                         \
  SPILLWAY_BUILT_IN void store(T* address, Value value) { \
    *address = value;                                     \
  }
SPILLWAY_HINTED(__ldca, __stwb)
SPILLWAY_HINTED(__ldcg, __stcg)
SPILLWAY_HINTED(__ldcs, __stcs)
SPILLWAY_HINTED(__ldlu, __stwt)
#undef SPILLWAY_HINTED
template <class T>
SPILLWAY_BUILT_IN T __ldg(const T* address) {
  return *address;
}
