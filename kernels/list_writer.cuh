// A warp appends entries to lists, a few at a time, and they reach memory in wide, whole stores.
// Storing each entry where it is found would cost several times the search.
#pragma once

#include "kernels/teams.cuh"

namespace spillway::kernels {

// All 32 lanes call every method together, and hold the same counts.
class ListWriter {
 public:
  static constexpr int kFlush = 4 * kWarpSize;  // an int4 from every lane
  static constexpr int kRing = 2 * kFlush;

  // `ring` is kRing ints of shared memory; `shelf` has room for `room` int4s.
  __device__ ListWriter(int* ring, int4* shelf, unsigned room)
      : ring_(ring), shelf_(shelf), room_(room) {}

  // Each lane offers one entry. A vote tells those that keep theirs how many come before them.
  __device__ void append(int entry, bool keep) {
    const unsigned keepers = __ballot_sync(kWholeWarp, keep);
    const unsigned lower_lanes = (1U << lane()) - 1;
    if (keep) ring_[(appended_ + __popc(keepers & lower_lanes)) % kRing] = entry;
    appended_ += __popc(keepers);
    if (appended_ - flushed_ >= kFlush) flush();
  }

  // Pads the list to whole chunks, so that its readers need no bounds test.
  __device__ void end_list(int padding) {
    append(padding, lane() < (kChunk - appended_ % kChunk) % kChunk);
  }

  // Writes up to kFlush entries. Lane l of a team will read an int4 and use x, y, z and w in turn.
  // For the team to take consecutive entries in each turn, they are stored transposed.
  __device__ void flush() {
    __syncwarp();
    const unsigned quad = flushed_ / 4 + lane();
    const int* from = ring_ + (quad / kTeamLanes * kChunk + quad % kTeamLanes) % kRing;
    constexpr long kStride = kTeamLanes;
    if (quad < min(size(), room_)) {
      shelf_[quad] = {from[0], from[kStride], from[2 * kStride], from[3 * kStride]};
    }
    flushed_ += kFlush;
    __syncwarp();
  }

  // In int4s. It goes on counting when the shelf is full, to learn how much room is needed.
  [[nodiscard]] __device__ unsigned size() const { return appended_ / 4; }

 private:
  __device__ static unsigned lane() { return threadIdx.x % kWarpSize; }

  int* ring_;
  int4* shelf_;
  unsigned room_;
  unsigned appended_ = 0;
  unsigned flushed_ = 0;
};

}  // namespace spillway::kernels
