#include "app/session/access_layout.hpp"

#include <map>

namespace spillway::app {
namespace {

// The address of every byte that the access uses, and the lanes that use it.
std::map<std::uint64_t, std::uint32_t> lanes_by_byte(const vgpu::TracedAccess& access) {
  std::map<std::uint64_t, std::uint32_t> lanes;
  for (unsigned lane = 0; lane < access.offsets.size(); ++lane) {
    if (!has_lane(access.lanes, static_cast<int>(lane))) continue;
    for (unsigned byte = 0; byte < access.bytes; ++byte)
      lanes[access.array_begin + access.offsets.at(lane) + byte] |= 1U << lane;
  }
  return lanes;
}

}  // namespace

std::vector<UsedSector> sectors_of(const vgpu::TracedAccess& access) {
  std::vector<UsedSector> sectors;
  for (const auto& [address, lanes] : lanes_by_byte(access)) {
    const std::uint64_t number = address / kBytesInASector;
    if (sectors.empty() || sectors.back().number != number) sectors.push_back({number});
    sectors.back().bytes |= 1U << address % kBytesInASector;
    sectors.back().lanes |= lanes;
  }
  return sectors;
}

UsedBanks banks_of(const vgpu::TracedAccess& access) {
  UsedBanks banks;
  for (const auto& [address, lanes] : lanes_by_byte(access)) {
    const std::uint64_t number = address / kBytesInAWord;
    std::vector<UsedWord>& words = banks.at(number % kBankCount);
    if (words.empty() || words.back().number != number) words.push_back({number});
    words.back().lanes |= lanes;
  }
  return banks;
}

}  // namespace spillway::app
