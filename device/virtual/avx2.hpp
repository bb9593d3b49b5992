// The program runs on every x86-64 CPU. What it does most often is compiled a second time for CPUs
// with AVX2, which work on eight lanes at once. Both versions give the same bits.
#pragma once

#include <immintrin.h>

#include "device/virtual/code.hpp"

// A function with this mark may be called only if has_avx2().
#define SPILLWAY_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]

namespace spillway::vgpu {

inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}

// kFunction must be marked always_inline, so that each of these has a copy of it.
template <auto kFunction, class... Arguments>
SPILLWAY_AVX2 auto call_with_avx2(Arguments&... arguments) {
  return kFunction(arguments...);
}
template <auto kFunction, class... Arguments>
[[gnu::noinline]] auto call_without_avx2(Arguments&... arguments) {
  return kFunction(arguments...);
}
template <auto kFunction, class... Arguments>
auto call_version(bool uses_avx2, Arguments&... arguments) {
  return uses_avx2 ? call_with_avx2<kFunction>(arguments...)
                   : call_without_avx2<kFunction>(arguments...);
}

// Eight lanes. The operators work on each lane, and a comparison gives all ones or zero.
using Eight [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
constexpr unsigned kEights = kLanes / 8;

[[gnu::always_inline]] inline Eight& eight(Slot& slot, unsigned index) {
  return reinterpret_cast<Eight*>(&slot)[index];
}
[[gnu::always_inline]] inline const Eight& eight(const Slot& slot, unsigned index) {
  return reinterpret_cast<const Eight*>(&slot)[index];
}

// These two also serve without AVX2. With it, they move 32 bytes at a time, which a plain copy does
// not. A later read of 32 bytes would have to wait for two smaller writes.
[[gnu::always_inline]] inline void copy_lanes(const Slot& from, Slot& to) {
  static_assert(kEights == 4);  // the compiler would turn a loop into a plain copy
  eight(to, 0) = eight(from, 0);
  eight(to, 1) = eight(from, 1);
  eight(to, 2) = eight(from, 2);
  eight(to, 3) = eight(from, 3);
}
[[gnu::always_inline]] inline void fill_lanes(Slot& slot, std::uint32_t value) {
  for (std::uint32_t& lane : slot.lanes) lane = value;
}

// The lanes whose top bit is set.
template <class Vector>
SPILLWAY_AVX2 inline Mask top_bits(Vector lanes) {
  return _mm256_movemask_ps(reinterpret_cast<__m256>(lanes));
}

SPILLWAY_AVX2 inline bool is_zero(Eight lanes) {
  const auto bits = reinterpret_cast<__m256i>(lanes);
  return _mm256_testz_si256(bits, bits) != 0;
}

// The word at each of these offsets, which count bytes and are less than 2^31.
SPILLWAY_AVX2 inline Eight words_at(const void* memory, Eight offsets) {
  return reinterpret_cast<Eight>(_mm256_i32gather_epi32(static_cast<const int*>(memory),
                                                        reinterpret_cast<__m256i>(offsets), 1));
}

SPILLWAY_AVX2 inline std::uint32_t least_of(Eight lanes) {
  Eight other = __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3);
  lanes = other < lanes ? other : lanes;
  other = __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1, 6, 7, 4, 5);
  lanes = other < lanes ? other : lanes;
  return lanes[1] < lanes[0] ? lanes[1] : lanes[0];
}

SPILLWAY_AVX2 inline Mask lanes_equal_to(const Slot& slot, std::uint32_t value) {
  Mask lanes = 0;
  for (unsigned k = 0; k < kEights; ++k) lanes |= top_bits(eight(slot, k) == value) << (8 * k);
  return lanes;
}

// The lanes whose value is `step` more than that of the lane before them.
SPILLWAY_AVX2 inline Mask lanes_that_continue(const Slot& slot, std::uint32_t step) {
  Mask lanes = 0;
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight before = __builtin_shufflevector(eight(slot, k == 0 ? 0 : k - 1), eight(slot, k), 7,
                                                 8, 9, 10, 11, 12, 13, 14);
    lanes |= top_bits(eight(slot, k) == before + step) << (8 * k);
  }
  return lanes & ~1U;
}

// For each lane, how many lanes before it in its group of kGroupLanes have the same value.
template <unsigned kGroupLanes>
SPILLWAY_AVX2 inline void count_earlier_equals(const Slot& slot, Slot& counts) {
  constexpr Eight kLane = {0, 1, 2, 3, 4, 5, 6, 7};
  Slot sums{};
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < kLanes - 1; ++lane) {
    const std::uint32_t value = slot.lanes[lane];
    const unsigned own = lane / 8;
    eight(sums, own) -= reinterpret_cast<Eight>((eight(slot, own) == value) & (kLane > lane % 8));
    for (unsigned k = own + 1; k % (kGroupLanes / 8) != 0; ++k)
      eight(sums, k) -= reinterpret_cast<Eight>(eight(slot, k) == value);
  }
  copy_lanes(sums, counts);
}

}  // namespace spillway::vgpu
