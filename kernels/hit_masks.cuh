// What a search has found, before it is written as a packed list. A hit mask has one bit for each
// of 32 consecutive particles. A thread keeps its masks in local memory, which the L1 cache holds.
#pragma once

#include "packed_format.cuh"

namespace spillway::kernels {

class HitMasks {
 public:
  struct alignas(8) Mask {
    int last;       // the particle of the lowest bit. Bit b stands for particle last - b.
    unsigned hits;  // never zero
  };
  static constexpr int kCapacity = 96;
  // An array with a variable index must be in local memory. It is a separate variable, so that the
  // other members can stay in registers.
  using Storage = Mask[kCapacity];

  // Round r counts all masks, but keeps only those from number r * kCapacity on.
  __device__ HitMasks(Storage& storage, int round) : storage_(storage), first_(round * kCapacity) {}

  __device__ void add(int last, unsigned hits) {
    if (hits == 0) return;
    if (count_ >= first_ && kept_ < kCapacity) {
      storage_[kept_++] = {last, hits};
    } else {
      words_not_kept_ += most_words_for(hits);
    }
    ++count_;
  }

  [[nodiscard]] __device__ int rounds() const { return (count_ + kCapacity - 1) / kCapacity; }

  // For all rounds, each of which may end with a chunk that is not full. The loads of this loop
  // wait for memory together, and bring the masks back into the L1 cache for take_word().
  [[nodiscard]] __device__ unsigned most_chunks() const {
    int words = words_not_kept_;
#pragma unroll 8
    for (int k = 0; k < kept_; ++k) words += most_words_for(storage_[k].hits);
    return (words + rounds() * (kWordsPerChunk - 1)) / kWordsPerChunk;
  }

  [[nodiscard]] __device__ bool has_words() const { return current_.hits != 0 || next_ < kept_; }

  // The next one or two hits, in the order of their indices. After the last, it gives `padding`.
  __device__ unsigned take_word(int padding) {
    if (!has_words()) return packed_word(padding, 0);
    if (current_.hits == 0) current_ = storage_[next_++];
    const int first = highest_bit();
    current_.hits ^= 1U << first;
    const int offset = first - highest_bit();
    const bool has_second = current_.hits != 0 && offset <= kLargestOffset;
    if (has_second) current_.hits ^= 1U << (first - offset);
    return packed_word(current_.last - first, has_second ? offset : 0);
  }

 private:
  // Two hits share a word, unless they are too far apart. That can happen once in a mask, and only
  // if it has enough misses between its first and its last hit.
  __device__ static int most_words_for(unsigned hits) {
    const int misses =
        33 - __clz(static_cast<int>(hits)) - __ffs(static_cast<int>(hits)) - __popc(hits);
    return (__popc(hits) + (misses >= kLargestOffset ? 2 : 1)) / 2;
  }

  [[nodiscard]] __device__ int highest_bit() const {
    return 31 - __clz(static_cast<int>(current_.hits));
  }

  Storage& storage_;
  int first_;
  int count_ = 0;
  int kept_ = 0;
  int words_not_kept_ = 0;
  int next_ = 0;
  Mask current_ = {};
};

}  // namespace spillway::kernels
