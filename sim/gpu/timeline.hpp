// What really ran: where and when each block of a launch did, from the blocks' own records.
#pragma once

#include <span>

#include "kernels/world.h"
#include "sim/gpu/plan_resources.hpp"

namespace spillway::gpu {

// Times are in microseconds from the launch's first block.
struct BlockRun {
  int sm = 0;
  int wave = 0;  // the first blocks that fill an SM are its wave 0
  double start = 0;
  double end = 0;
};

struct Timeline {
  KernelResources kernel;        // as compiled with the timer, which can cost registers
  std::vector<BlockRun> blocks;  // by their index in the grid
  int sm_count = 0;
  int sms_used = 0;
  int waves = 0;
  double duration = 0;
  double tail = 0;  // from the start of the last block, after which emptied places stay empty

  // The mean share of warp slots that were filled: on SMs while they had any warp, which is what
  // Nsight Compute calls achieved occupancy, and on all SMs over the whole launch.
  double achieved_occupancy = 0;
  double card_occupancy = 0;

  // The smallest step of the timer, as measured on the card. On a GeForce it is about 1
  // microsecond.
  double timer_tick = 0;

  // From the virtual GPU, which has no times. The unit is then not a microsecond, but one PTX
  // instruction of each warp.
  bool is_virtual = false;

  // Whether the mean block lasts only a few ticks, so that its start and end are rough.
  [[nodiscard]] bool is_coarse() const;

  // The mean number of blocks on the card, in each of `bins` equal stretches of time.
  [[nodiscard]] std::vector<double> blocks_running(int bins) const;
};

// `warps` has a record for each warp of each block. Throws Error if one is missing.
Timeline make_timeline(const Card& card, const KernelResources& kernel,
                       std::span<const kernels::WarpRecord> warps);

// The same from the virtual GPU's records. Each block lasts for the mean number of instructions of
// its warps, and starts in the first place that is free on any SM. This leaves out that the blocks
// of an SM share its schedulers, and that warps wait for memory.
Timeline make_virtual_timeline(const Card& card, const KernelResources& kernel,
                               std::span<const kernels::WarpRecord> warps);

}  // namespace spillway::gpu
