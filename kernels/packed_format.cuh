// The format of a packed list: two neighbours in each 32-bit word.
//
//     | index of the first neighbour, 28 bits | offset of the second, 4 bits |
//
// An offset of zero means that the word has no second neighbour.
#pragma once

#include "world.h"

namespace spillway::kernels {

constexpr int kLargestOffset = (1 << kOffsetBits) - 1;

__device__ inline unsigned packed_word(int first, int offset) {
  return static_cast<unsigned>(first) << kOffsetBits | static_cast<unsigned>(offset);
}

__device__ inline int first_of(unsigned word) { return static_cast<int>(word >> kOffsetBits); }

__device__ inline int second_of(unsigned word, int padding) {
  const auto offset = static_cast<int>(word % (kLargestOffset + 1U));
  return offset != 0 ? first_of(word) + offset : padding;
}

}  // namespace spillway::kernels
