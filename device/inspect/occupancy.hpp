// How many blocks of a kernel fit on one SM, and what stops more. Calculated; needs no GPU.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/rounding.hpp"
#include "device/card.hpp"

namespace spillway::gpu {

// What one block asks for.
struct Demand {
  int threads = 0;
  int registers = 0;              // per thread
  std::int64_t shared_bytes = 0;  // static and dynamic; past 48 KiB, opting in is taken as done
  int barriers = 1;
  int most_threads = 0;  // that its __launch_bounds__ allow; zero if it has none
};

enum class Limiter : std::uint8_t { kWarps, kRegisters, kSharedMemory, kBlocks, kBlockSize };

struct Occupancy {
  int blocks_per_sm = 0;  // zero if the kernel cannot launch
  int warps_per_sm = 0;
  double fraction = 0;  // of the SM's warp slots
  Limiter limiter = Limiter::kBlockSize;
};

Occupancy calculate_occupancy(const Card& card, const Demand& demand);

// What an SM sets aside for one block, after rounding up.
struct Allotment {
  std::int64_t warps = 0;
  std::int64_t registers = 0;
  std::int64_t shared_bytes = 0;  // with the system's share
  // Each sub-partition of an SM has its own registers, and a warp lies in one sub-partition. The
  // registers that are left over in each one stay unused.
  std::int64_t usable_registers = 0;
};

Allotment allotment_of(const Card& card, const Demand& demand);

// The most registers a thread with which `blocks` blocks still fit on an SM; zero if they never do.
int most_registers_for(const Card& card, Demand demand, int blocks);

// Occupancy as one of a block's demands varies over all that the card allows.
enum class Axis : std::uint8_t { kBlockSize, kRegisters, kSharedBytes };

struct CurvePoint {
  int value = 0;
  Occupancy occupancy;
};

std::vector<CurvePoint> occupancy_curve(const Card& card, Demand demand, Axis axis);

// "block_size", "registers" or "shared_bytes"
std::string_view name(Axis axis);

// "warps", "registers", "shared_memory", "blocks" or "block_size"
std::string_view name(Limiter limiter);

}  // namespace spillway::gpu
