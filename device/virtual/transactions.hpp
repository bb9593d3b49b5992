// How many transactions the hardware needs for one warp's access to memory.
#pragma once

#include <array>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

using LaneAddresses = std::array<Address, kLanes>;

constexpr unsigned kSectorBytes = 32;

// Global memory is moved in aligned sectors. The accesses are aligned, so each lies in one sector.
unsigned count_sectors(const LaneAddresses& addresses, Mask lanes);

// Shared memory has 32 banks, each 4 bytes wide. In one wavefront a bank serves one word, to any
// number of lanes.
unsigned count_wavefronts(const LaneAddresses& addresses, Mask lanes, unsigned bytes, bool is_load);

}  // namespace spillway::vgpu
