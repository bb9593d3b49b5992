// atomicAdd() and the other atomic functions. The virtual GPU makes each one atomic for the whole
// system, so the _block and _system forms are the same function.
#pragma once

#define SPILLWAY_ATOMIC_IN(name, T, letter, instruction) \
  SPILLWAY_BUILT_IN T name(T* address, T value) {        \
    T old;                                               \
    asm volatile(instruction " %0, [%1], %2;"            \
                 : "=" letter(old)                       \
                 : "l"(address), letter(value)           \
                 : "memory");                            \
    return old;                                          \
  }
#define SPILLWAY_ATOMIC(name, ...)              \
  SPILLWAY_ATOMIC_IN(name, __VA_ARGS__)         \
  SPILLWAY_ATOMIC_IN(name##_block, __VA_ARGS__) \
  SPILLWAY_ATOMIC_IN(name##_system, __VA_ARGS__)
#define SPILLWAY_FOR_INTEGERS(name, operation, int_type, unsigned_type, long_type) \
  SPILLWAY_ATOMIC(name, int, "r", "atom." operation int_type)                      \
  SPILLWAY_ATOMIC(name, unsigned, "r", "atom." operation unsigned_type)            \
  SPILLWAY_ATOMIC(name, unsigned long long, "l", "atom." operation long_type)

SPILLWAY_FOR_INTEGERS(atomicAdd, "add", ".s32", ".u32", ".u64")
SPILLWAY_FOR_INTEGERS(atomicMin, "min", ".s32", ".u32", ".u64")
SPILLWAY_FOR_INTEGERS(atomicMax, "max", ".s32", ".u32", ".u64")
SPILLWAY_FOR_INTEGERS(atomicAnd, "and", ".b32", ".b32", ".b64")
SPILLWAY_FOR_INTEGERS(atomicOr, "or", ".b32", ".b32", ".b64")
SPILLWAY_FOR_INTEGERS(atomicXor, "xor", ".b32", ".b32", ".b64")
SPILLWAY_FOR_INTEGERS(atomicExch, "exch", ".b32", ".b32", ".b64")
SPILLWAY_ATOMIC(atomicAdd, float, "f", "atom.add.f32")
SPILLWAY_ATOMIC(atomicAdd, double, "d", "atom.add.f64")
SPILLWAY_ATOMIC(atomicMin, long long, "l", "atom.min.s64")
SPILLWAY_ATOMIC(atomicMax, long long, "l", "atom.max.s64")
SPILLWAY_ATOMIC(atomicExch, float, "f", "atom.exch.b32")
SPILLWAY_ATOMIC(atomicInc, unsigned, "r", "atom.inc.u32")
SPILLWAY_ATOMIC(atomicDec, unsigned, "r", "atom.dec.u32")
#undef SPILLWAY_FOR_INTEGERS
#undef SPILLWAY_ATOMIC
#undef SPILLWAY_ATOMIC_IN

SPILLWAY_BUILT_IN int atomicSub(int* address, int value) { return atomicAdd(address, 0U - value); }
SPILLWAY_BUILT_IN unsigned atomicSub(unsigned* address, unsigned value) {
  return atomicAdd(address, -value);
}

#define SPILLWAY_COMPARE_AND_SWAP(T, letter, type)                 \
  SPILLWAY_BUILT_IN T atomicCAS(T* address, T expected, T value) { \
    T old;                                                         \
    asm volatile("atom.cas." type " %0, [%1], %2, %3;"             \
                 : "=" letter(old)                                 \
                 : "l"(address), letter(expected), letter(value)   \
                 : "memory");                                      \
    return old;                                                    \
  }
SPILLWAY_COMPARE_AND_SWAP(unsigned short, "h", "b16")
SPILLWAY_COMPARE_AND_SWAP(int, "r", "b32")
SPILLWAY_COMPARE_AND_SWAP(unsigned, "r", "b32")
SPILLWAY_COMPARE_AND_SWAP(unsigned long long, "l", "b64")
#undef SPILLWAY_COMPARE_AND_SWAP
