// Where one warp's access lies: in which sectors of global memory, or in which banks of shared
// memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/virtual/trace.hpp"

namespace spillway::app {

constexpr int kBytesInASector = 32;
constexpr int kBankCount = 32;
constexpr int kBytesInAWord = 4;

// `lanes` has one bit for each lane.
constexpr bool has_lane(std::uint32_t lanes, int lane) {
  return (lanes >> static_cast<unsigned>(lane) & 1U) != 0;
}

struct UsedSector {
  std::uint64_t number = 0;  // its address, divided by its size
  std::uint32_t bytes = 0;   // one bit for each byte that a lane uses
  std::uint32_t lanes = 0;
};

// In the order of their addresses.
std::vector<UsedSector> sectors_of(const vgpu::TracedAccess& access);

struct UsedWord {
  std::uint64_t number = 0;  // its address, divided by its size
  std::uint32_t lanes = 0;
};

// For each bank, the different words that it must give or take, in the order of their addresses.
using UsedBanks = std::array<std::vector<UsedWord>, kBankCount>;
UsedBanks banks_of(const vgpu::TracedAccess& access);

}  // namespace spillway::app
