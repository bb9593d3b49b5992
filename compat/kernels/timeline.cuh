// Where and when a warp ran. A kernel that opens with a WarpTimer notes its SM and its start, and
// on every way out, its end. Unless a timeline was asked for, the timer compiles to nothing.
#pragma once

#include "options.cuh"
#include "world.h"

namespace spillway::kernels {

class WarpTimer {
 public:
  __device__ explicit WarpTimer(const World& world) : world_(world) {
    if constexpr (kTimeline) note_start();
  }
  __device__ ~WarpTimer() {
    if constexpr (kTimeline) note_end();
  }
  WarpTimer(const WarpTimer&) = delete;
  WarpTimer& operator=(const WarpTimer&) = delete;

 private:
  __device__ void note_start() const {
    if (threadIdx.x % kWarpSize != 0) return;
    unsigned sm = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    record().start = nanoseconds();
    record().sm = sm;
  }

  // Lanes may leave in groups, at different times. One speaks for each group, and the last wins.
  __device__ void note_end() const {
    const unsigned lower_lanes = (1U << threadIdx.x % kWarpSize) - 1;
    if ((__activemask() & lower_lanes) == 0) atomicMax(&record().end, nanoseconds());
  }

  // All SMs share this clock. clock64() is finer, but each SM has its own.
  __device__ static unsigned long long nanoseconds() {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  }

  [[nodiscard]] __device__ WarpRecord& record() const {
    const unsigned warps_per_block = (blockDim.x + kWarpSize - 1) / kWarpSize;
    return world_.request.warps[blockIdx.x * warps_per_block + threadIdx.x / kWarpSize];
  }

  const World& world_;
};

}  // namespace spillway::kernels
