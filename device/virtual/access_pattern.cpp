#include "device/virtual/access_pattern.hpp"

#include "device/virtual/state.hpp"
#include "device/virtual/transactions.hpp"

namespace spillway::vgpu {
namespace {

SPILLWAY_AVX2 unsigned sectors_of(const AccessPattern& pattern, std::uint32_t skew) {
  Slot sectors;
  for (unsigned k = 0; k < kEights; ++k)
    eight(sectors, k) = (eight(pattern.distances, k) + skew) / kSectorBytes;
  count_earlier_equals<kLanes>(sectors, sectors);
  return std::popcount(lanes_equal_to(sectors, 0));
}

// Whether each lane has the same address as the lane at that distance, if both are active.
template <unsigned kApart>
SPILLWAY_AVX2 bool has_pairs(const AccessPattern& pattern) {
  constexpr Mask kLower = kApart == 1 ? 0x55555555U : 0x33333333U;
  Mask differing = 0;
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight own = eight(pattern.distances, k);
    const Eight partner =
        __builtin_shufflevector(own, own, 0 ^ kApart, 1 ^ kApart, 2 ^ kApart, 3 ^ kApart,
                                4 ^ kApart, 5 ^ kApart, 6 ^ kApart, 7 ^ kApart);
    differing |= top_bits(own != partner) << (8 * k);
  }
  return (differing & kLower & pattern.lanes & pattern.lanes >> kApart) == 0;
}

// A unit is the word, or the two or four words, that a lane asks for.
template <unsigned kGroupLanes>
SPILLWAY_AVX2 unsigned wavefronts_by_group(const AccessPattern& pattern, std::uint32_t skew,
                                           unsigned unit_bytes) {
  // A lane that asks for nothing new gets a value with the top bit, which no other lane has.
  constexpr Eight kBit = {1, 2, 4, 8, 16, 32, 64, 128};
  Slot unique;
  Slot units;
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight unit = (eight(pattern.distances, k) + skew) >> std::countr_zero(unit_bytes);
    eight(unique, k) = kBit | (4 + k) << 29U;
    eight(units, k) = (kBit & pattern.lanes >> (8 * k)) != 0 ? unit : eight(unique, k);
  }
  Slot counts;
  count_earlier_equals<kGroupLanes>(units, counts);
  const std::uint32_t bank_bits = (kLanes * kBankBytes >> std::countr_zero(unit_bytes)) - 1;
  Slot banks;
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight unit = eight(units, k);
    eight(banks, k) = (eight(counts, k) | unit >> 31U) == 0 ? unit & bank_bits : eight(unique, k);
  }
  count_earlier_equals<kGroupLanes>(banks, counts);

  unsigned wavefronts = 0;
  for (unsigned first = 0; first < kLanes; first += kGroupLanes) {
    Eight deepest = {};
    for (unsigned k = first / 8; k < (first + kGroupLanes) / 8; ++k)
      deepest = eight(counts, k) > deepest ? eight(counts, k) : deepest;
    if ((pattern.lanes >> first & ~0U >> (kLanes - kGroupLanes)) != 0)
      wavefronts += 1 + ~least_of(~deepest);
  }
  return wavefronts;
}

SPILLWAY_AVX2 unsigned wavefronts_of(const AccessPattern& pattern, std::uint32_t skew,
                                     bool is_load) {
  const unsigned bytes = std::max(pattern.instruction->transfer.bytes(), kBankBytes);
  const unsigned group_lanes = lanes_served_together(
      bytes, is_load && bytes > kBankBytes && (has_pairs<1>(pattern) || has_pairs<2>(pattern)));
  if (group_lanes == 8) return wavefronts_by_group<8>(pattern, skew, bytes);
  return group_lanes == 16 ? wavefronts_by_group<16>(pattern, skew, bytes)
                           : wavefronts_by_group<kLanes>(pattern, skew, bytes);
}

}  // namespace

SPILLWAY_AVX2 bool learn_pattern(const Instruction& instruction, const Context& context,
                                 AccessPattern& pattern) {
  const Slot* base = context.read(instruction.inputs[0]);
  const unsigned bytes = instruction.transfer.bytes();
  const std::uint32_t high = base[1].lanes[std::countr_zero(context.lanes)];
  Eight least = ~Eight{};
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight low = eight(base[0], k) | ~eight(context.lane_words, k);
    least = low < least ? low : least;
  }
  const std::uint32_t lowest = least_of(least);
  Eight most = {};
  Eight faults = {};
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight distances = (eight(base[0], k) - lowest) & eight(context.lane_words, k);
    eight(pattern.distances, k) = distances;
    most = distances > most ? distances : most;
    faults |=
        (distances & (bytes - 1)) | ((eight(base[1], k) ^ high) & eight(context.lane_words, k));
  }
  pattern.instruction = is_zero(faults) ? &instruction : nullptr;
  pattern.lanes = context.lanes;
  pattern.continuing =
      lanes_that_continue(pattern.distances, bytes) & context.lanes & context.lanes << 1U;
  pattern.lowest_lane = std::countr_zero(lanes_equal_to(base[0], lowest) & context.lanes);
  pattern.span = ~least_of(~most);
  pattern.transactions = {};
  pattern.windows = AccessPattern::Windows::kUnknown;
  return pattern.instruction != nullptr;
}

SPILLWAY_AVX2 void find_windows(const Context& context, AccessPattern& pattern) {
  Eight outside = {};
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight active = eight(context.lane_words, k);
    const std::uint32_t start =
        std::min(least_of(eight(pattern.distances, k) | ~active), pattern.span);
    pattern.window_starts[k] = start;
    outside |= (eight(pattern.distances, k) - start) / kWindowBytes & active;
  }
  pattern.windows =
      is_zero(outside) ? AccessPattern::Windows::kFit : AccessPattern::Windows::kDoNotFit;
}

SPILLWAY_AVX2 unsigned count_transactions(const AccessPattern& pattern, std::uint32_t skew,
                                          bool is_load) {
  return pattern.view.region->space == Space::kShared ? wavefronts_of(pattern, skew, is_load)
                                                      : sectors_of(pattern, skew);
}

}  // namespace spillway::vgpu
