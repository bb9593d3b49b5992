// The words that the running warp can read once more with no check, because they are initialised
// and RaceRules::is_settled(). This only saves time, so it may forget them at any moment.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "device/virtual/memory.hpp"

namespace spillway::vgpu {

class SettledWords {
 public:
  // One bit for each word of a region. Empty until the first one is set.
  using Bits = std::vector<std::uint32_t>;

  // The reference stays valid.
  Bits& of(const Region& region) { return regions_[region.begin]; }
  // `time` is the block's logical time. Words are settled only until that advances.
  void keep_only(std::uint32_t time) {
    if (time != time_) forget();
    time_ = time;
  }
  // `bytes` is 4, 8 or 16, and `offset` a multiple of it.
  void add(Bits& bits, std::uint64_t region_bytes, std::uint32_t offset, unsigned bytes) {
    if (bits.empty()) bits.resize((region_bytes / 128) + 2);  // a reader takes two entries at once
    std::uint32_t& entry = bits[offset / 128];
    if (entry == 0) used_.push_back(&entry);
    entry |= ((1U << bytes / 4) - 1) << (offset / 4 % 32);
  }
  void forget() {
    for (std::uint32_t* entry : used_) *entry = 0;
    used_.clear();
  }

 private:
  std::unordered_map<Address, Bits> regions_;
  std::vector<std::uint32_t*> used_;  // the entries that are not zero
  std::uint32_t time_ = 0;
};

}  // namespace spillway::vgpu
