// A warp gathers a list in shared memory, a few entries at a time, and writes it out in wide, whole
// stores. Storing each entry where it is found would cost several times the search.
#pragma once

#include "options.cuh"
#include "world.h"

namespace spillway::kernels {

// The entries that a cluster loads at once, an int4 a lane.
constexpr int kChunk = 4 * kClusterLanes;

// All 32 lanes call every method together, and hold the same counts.
class ListWriter {
 public:
  static constexpr int kBuffer = 26 * kWarpSize;

  // `buffer` is kBuffer ints of shared memory; `segment` can hold `capacity` int4s.
  __device__ ListWriter(int* buffer, int4* segment, unsigned capacity)
      : buffer_(buffer), segment_(segment), capacity_(capacity) {}

  // Makes sure that `entries` more can be appended: at most kBuffer - kChunk.
  __device__ void reserve(int entries) {
    if (held_ + entries > kBuffer) flush();
  }

  // Each lane offers one entry. A vote tells each lane that keeps its entry where to put it.
  __device__ void append(int entry, bool keep) {
    const unsigned keepers = __ballot_sync(kWholeWarp, keep);
    const unsigned lower_lanes = (1U << lane()) - 1;
    int* const slot = buffer_ + held_ + __popc(keepers & lower_lanes);
    if (keep) *slot = entry;
    held_ += __popc(keepers);
  }

  // Pads the list to whole chunks, so that its readers need no bounds test, and writes it out.
  __device__ void end_list(int padding) {
    if (held_ == 0) return;
    append(padding, lane() < (kChunk - held_ % kChunk) % kChunk);
    flush();
  }

  // The int4s written. It goes on counting when the segment is full, to learn how much is needed.
  [[nodiscard]] __device__ unsigned size() const { return written_; }

 private:
  __device__ static unsigned lane() { return threadIdx.x % kWarpSize; }

  // Writes the whole chunks. Each lane of a cluster will read an int4 and use x, y, z and w in
  // turn. For the cluster to take consecutive entries in each turn, a chunk is stored transposed.
  __device__ void flush() {
    const unsigned whole = held_ / kChunk * kChunk;
    __syncwarp();
#pragma unroll 1
    for (unsigned quad = lane(); quad < whole / 4 && written_ + quad < capacity_;
         quad += kWarpSize) {
      const unsigned at = quad / kClusterLanes * kChunk + quad % kClusterLanes;
      segment_[written_ + quad] = {buffer_[at], buffer_[at + kClusterLanes],
                                   buffer_[at + 2 * kClusterLanes],
                                   buffer_[at + 3 * kClusterLanes]};
    }
    written_ += whole / 4;
    held_ -= whole;

    // What is left over moves to the front.
    const int left_over = lane() < held_ ? buffer_[whole + lane()] : 0;
    __syncwarp();
    if (lane() < held_) buffer_[lane()] = left_over;
  }

  int* buffer_;
  int4* segment_;
  unsigned capacity_;
  unsigned held_ = 0;
  unsigned written_ = 0;
};

}  // namespace spillway::kernels
