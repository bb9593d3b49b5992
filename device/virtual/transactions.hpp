// How many transactions the hardware needs for one warp's access to memory.
#pragma once

#include <array>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

using LaneAddresses = std::array<Address, kLanes>;

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBankBytes = 4;

// Global memory is moved in aligned sectors. The accesses are aligned, so each lies in one sector.
unsigned count_sectors(const LaneAddresses& addresses, Mask lanes);

// Shared memory has 32 banks, each 4 bytes wide. In one wavefront a bank serves one word, to any
// number of lanes.
unsigned count_wavefronts(const LaneAddresses& addresses, Mask lanes, unsigned bytes, bool is_load);

// A wavefront moves at most 128 bytes, so wider accesses are made by half or quarter warps. A load
// takes twice as many lanes at once if they ask for their addresses in pairs.
constexpr unsigned lanes_served_together(unsigned bytes, bool is_paired_load) {
  return bytes <= kBankBytes ? kLanes : kLanes * kBankBytes / bytes * (is_paired_load ? 2 : 1);
}

// For shared or global memory. `transactions` are wavefronts or sectors.
inline void add_access(Counters& counters, const Region& region, unsigned requests,
                       std::uint64_t transactions, bool is_load) {
  if (region.space == Space::kShared) {
    counters.shared_requests += requests;
    counters.shared_wavefronts += transactions;
    return;
  }
  (is_load ? counters.global_load_requests : counters.global_store_requests) += requests;
  (is_load ? counters.global_load_sectors : counters.global_store_sectors) += transactions;
  if (region.is_on_host) counters.bus_bytes += transactions * kSectorBytes;
}

}  // namespace spillway::vgpu
