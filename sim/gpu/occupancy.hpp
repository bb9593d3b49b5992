// How many blocks of a kernel fit on one SM, and what stops more. Calculated; needs no GPU.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/gpu/card.hpp"

namespace spillway::gpu {

// What one block asks for.
struct Demand {
  int threads = 0;
  int registers = 0;              // per thread
  std::int64_t shared_bytes = 0;  // static and dynamic; past 48 KiB, opting in is taken as done
  int barriers = 1;
};

enum class Limiter : std::uint8_t { kWarps, kRegisters, kSharedMemory, kBlocks, kBlockSize };

struct Occupancy {
  int blocks_per_sm = 0;  // zero if the kernel cannot launch
  int warps_per_sm = 0;
  double fraction = 0;  // of the SM's warp slots
  Limiter limiter = Limiter::kBlockSize;
};

Occupancy calculate_occupancy(const Card& card, const Demand& demand);

// "warps", "registers", "shared_memory", "blocks" or "block_size"
std::string_view name(Limiter limiter);

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t unit) {
  return (value + unit - 1) / unit;
}
constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit) {
  return divide_up(value, unit) * unit;
}

}  // namespace spillway::gpu
