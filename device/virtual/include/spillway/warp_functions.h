// Shuffles, votes and the other functions that the lanes of a warp call together.
#pragma once

// The instructions exchange 32 bits, so a larger value is exchanged word by word.
template <class T, class Exchange>
SPILLWAY_BUILT_IN T __spillway_by_words(T value, Exchange exchange) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (int& word : words) word = exchange(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

#define SPILLWAY_SHUFFLE(name, mode, last_lane)                                               \
  template <class T>                                                                          \
  SPILLWAY_BUILT_IN T name(unsigned mask, T value, int lane, int width = 32) {                \
    return __spillway_by_words(value, [&](int word) __attribute__((always_inline, nodebug)) { \
      return __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | last_lane);  \
    });                                                                                       \
  }
SPILLWAY_SHUFFLE(__shfl_sync, idx, 31)
SPILLWAY_SHUFFLE(__shfl_up_sync, up, 0)
SPILLWAY_SHUFFLE(__shfl_down_sync, down, 31)
SPILLWAY_SHUFFLE(__shfl_xor_sync, bfly, 31)
#undef SPILLWAY_SHUFFLE

SPILLWAY_BUILT_IN void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
SPILLWAY_BUILT_IN unsigned __activemask() { return __nvvm_activemask(); }
SPILLWAY_BUILT_IN unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}
SPILLWAY_BUILT_IN int __all_sync(unsigned mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
SPILLWAY_BUILT_IN int __any_sync(unsigned mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
SPILLWAY_BUILT_IN int __uni_sync(unsigned mask, int predicate) {
  return __nvvm_vote_uni_sync(mask, predicate);
}

template <class T>
SPILLWAY_BUILT_IN unsigned __match_any_sync(unsigned mask, T value) {
  unsigned equal = mask;
  __spillway_by_words(value, [&](int word) __attribute__((always_inline, nodebug)) {
    return equal &= __nvvm_match_any_sync_i32(mask, word);
  });
  return equal;
}
template <class T>
SPILLWAY_BUILT_IN unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  const unsigned present = __ballot_sync(mask, 1);
  *all_equal = __match_any_sync(mask, value) == present;
  return *all_equal ? mask : 0;
}

#define SPILLWAY_REDUCE(operation, T, type)                                 \
  SPILLWAY_BUILT_IN T __reduce_##operation##_sync(unsigned mask, T value) { \
    T result;                                                               \
    asm volatile("redux.sync." #operation "." type " %0, %1, %2;"           \
                 : "=r"(result)                                             \
                 : "r"(value), "r"(mask));                                  \
    return result;                                                          \
  }
SPILLWAY_REDUCE(add, int, "s32")
SPILLWAY_REDUCE(min, int, "s32")
SPILLWAY_REDUCE(max, int, "s32")
SPILLWAY_REDUCE(add, unsigned, "u32")
SPILLWAY_REDUCE(min, unsigned, "u32")
SPILLWAY_REDUCE(max, unsigned, "u32")
SPILLWAY_REDUCE(and, unsigned, "b32")
SPILLWAY_REDUCE(or, unsigned, "b32")
SPILLWAY_REDUCE(xor, unsigned, "b32")
#undef SPILLWAY_REDUCE

SPILLWAY_BUILT_IN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
SPILLWAY_BUILT_IN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
