#include "device/virtual/transactions.hpp"

#include <algorithm>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {
namespace {

// Calls visit() once for each different value of address / unit.
template <class Visit>
void for_distinct(const LaneAddresses& addresses, Mask lanes, unsigned unit_shift, Visit visit) {
  LaneAddresses seen;
  auto* end = seen.begin();
  Address highest = 0;
  Address previous = ~Address{0};
  for_lanes(lanes, [&](int lane) {
    const Address unit = addresses[lane] >> unit_shift;
    // Addresses usually rise with the lane, and then no search is needed.
    if (unit == previous || (unit <= highest && std::find(seen.begin(), end, unit) != end)) return;
    *end++ = previous = unit;
    highest = std::max(highest, unit);
    visit(unit);
  });
}

// The most different words that these lanes ask of any one bank.
unsigned deepest_conflict(const LaneAddresses& addresses, Mask lanes, unsigned bytes) {
  const unsigned unit_bytes = std::max(bytes, kBankBytes);
  const unsigned groups_of_banks = kLanes * kBankBytes / unit_bytes;
  // Usually no bank is asked for two words. Each lane's word is then the last that its bank got.
  std::array<std::uint32_t, kLanes> last_unit;
  const int shift = std::countr_zero(unit_bytes);
  const auto unit_of = [&](int lane) {
    return static_cast<std::uint32_t>(addresses[lane] >> shift);
  };
  for_lanes(lanes,
            [&](int lane) { last_unit[unit_of(lane) & (groups_of_banks - 1)] = unit_of(lane); });
  std::uint32_t differences = 0;
  for_lanes(lanes, [&](int lane) {
    differences |= last_unit[unit_of(lane) & (groups_of_banks - 1)] ^ unit_of(lane);
  });
  if (differences == 0) return lanes != 0 ? 1 : 0;

  std::array<std::uint8_t, kLanes> depth{};
  unsigned deepest = 0;
  for_distinct(addresses, lanes, std::countr_zero(unit_bytes), [&](Address unit) {
    deepest = std::max<unsigned>(deepest, ++depth[unit & (groups_of_banks - 1)]);
  });
  return deepest;
}

// Whether each lane has the same address as the lane at that distance, if both are active.
bool lanes_are_paired(const LaneAddresses& addresses, Mask lanes, int distance) {
  bool paired = true;
  for_lanes(lanes, [&](int lane) {
    const int partner = lane ^ distance;
    paired = paired && ((lanes >> partner & 1U) == 0 || addresses[lane] == addresses[partner]);
  });
  return paired;
}

}  // namespace

unsigned count_sectors(const LaneAddresses& addresses, Mask lanes) {
  unsigned sectors = 0;
  for_distinct(addresses, lanes, std::countr_zero(kSectorBytes), [&](Address) { ++sectors; });
  return sectors;
}

unsigned count_wavefronts(const LaneAddresses& addresses, Mask lanes, unsigned bytes,
                          bool is_load) {
  if (bytes <= kBankBytes) return deepest_conflict(addresses, lanes, bytes);
  const unsigned group = lanes_served_together(
      bytes,
      is_load && (lanes_are_paired(addresses, lanes, 1) || lanes_are_paired(addresses, lanes, 2)));
  const auto first_group = static_cast<Mask>((std::uint64_t{1} << group) - 1);
  unsigned wavefronts = 0;
  for (unsigned first = 0; first < kLanes; first += group)
    wavefronts += deepest_conflict(addresses, lanes & first_group << first, bytes);
  return wavefronts;
}

}  // namespace spillway::vgpu
