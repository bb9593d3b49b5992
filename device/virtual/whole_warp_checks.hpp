// The checks of whole_warp.cpp. They only add the accesses that are clearly correct to the history.
// Every other one goes to check_lane().
#pragma once

#include <cstring>

#include "device/virtual/avx2.hpp"
#include "device/virtual/memory_view.hpp"
#include "device/virtual/races.hpp"

namespace spillway::vgpu {

// Consecutive lanes that use consecutive bytes of one page.
struct LaneRun {
  int lane;
  unsigned count;
  std::uint32_t offset;

  [[nodiscard]] Mask lanes() const { return ~0U >> (kLanes - count) << lane; }
};

// The run that starts at the first of these lanes. `lowest` is the offset of the lowest address.
template <unsigned kBytes>
[[gnu::always_inline]] inline LaneRun first_run(const AccessPattern& pattern, std::uint32_t lowest,
                                                Mask lanes) {
  const int lane = std::countr_zero(lanes);
  const std::uint32_t offset = lowest + pattern.distances.lanes[lane];
  const unsigned in_page =
      ShadowPage::kBytes - ((pattern.view.region->begin + offset) % ShadowPage::kBytes);
  const unsigned following = std::countr_one((lanes & pattern.continuing) >> lane >> 1U);
  return {lane, std::min(1 + following, in_page / kBytes), offset};
}

template <unsigned kBytes, AccessKind kKind>
class RunChecker {
 public:
  // For a store, `values` has the bytes of each lane.
  RunChecker(Context& context, const AccessPattern& pattern, const std::byte* values)
      : context_(context),
        instruction_(*pattern.instruction),
        view_(pattern.view),
        values_(values),
        rules_(context),
        first_lane_(RaceRules::record_of(context, instruction_, kKind)) {}

  // Calls settle(offset, bytes) for what is settled afterwards.
  template <class Settle>
  [[gnu::always_inline]] void check(LaneRun run, Settle settle) const {
    constexpr unsigned kGroupLanes = History::kGroupBytes / kBytes;
    const auto [history, position] = history_at(context_, view_, run.offset);
    const bool is_initialised = kKind == AccessKind::kWrite || are_all_initialised(run);
    for (unsigned k = 0; k < run.count;) {
      const std::uint32_t at = position + (k * kBytes);
      const std::uint32_t offset = run.offset + (k * kBytes);
      const AccessRecord now =
          first_lane_.by_later_lane(run.lane + k).with_bytes(RaceRules::bytes_of_word(at, kBytes));
      const bool fills_group = kBytes >= 4 && is_initialised && at % History::kGroupBytes == 0 &&
                               k + kGroupLanes <= run.count;
      WordHistory* group = fills_group ? history.of_group(at, kBytes) : nullptr;
      Outcome outcome = group != nullptr ? add(*group, now) : Outcome::kUnclear;
      const unsigned lanes = outcome != Outcome::kUnclear ? kGroupLanes : 1;
      if (outcome == Outcome::kUnclear && is_initialised)
        outcome = add_to_each(history.of_words(at), now);
      if (outcome == Outcome::kUnclear) check_fully(run.lane + k, offset);
      if (kBytes >= 4 && outcome == Outcome::kSettled) settle(offset, lanes * kBytes);
      k += lanes;
    }
  }

  // For reads of one offset by these lanes. Returns the lanes that it has dealt with: all of them
  // if the bytes are settled, and otherwise those before the first gap.
  template <class Settle>
  [[nodiscard, gnu::always_inline]] Mask check_broadcast(Mask lanes, std::uint32_t offset,
                                                         Settle settle) const {
    const auto [history, at] = history_at(context_, view_, offset);
    const bool is_initialised = are_all_initialised({0, 1, offset});
    const AccessRecord record = first_lane_.with_bytes(RaceRules::bytes_of_word(at, kBytes));
    if (const int first = std::countr_zero(lanes);
        kBytes == 4 && is_initialised && (lanes >> first & 2U) != 0) {
      // The common case in one step: two lanes read a word of a tile that has just been filled.
      WordHistory& word = *history.of_words(at);
      if (rules_.has_only_ordered_accesses(word, record)) {
        word.others[0] = record.by_later_lane(first);
        word.others[1] = record.by_later_lane(first + 1);
        settle(offset, kBytes);
        return lanes;
      }
    }
    Mask done = 0;
    for (Mask next = lanes & -lanes; (next & lanes) != 0; next <<= 1U) {
      const int lane = std::countr_zero(next);
      const AccessRecord now = record.by_later_lane(lane);
      Outcome outcome = Outcome::kUnclear;
      if (is_initialised) {
        WordHistory* group =
            kBytes == History::kGroupBytes ? history.of_group(at, kBytes) : nullptr;
        outcome = group != nullptr ? add(*group, now) : add_to_each(history.of_words(at), now);
      }
      if (outcome == Outcome::kUnclear) check_fully(lane, offset);
      if (outcome == Outcome::kSettled) {
        if (kBytes >= 4) settle(offset, kBytes);
        return lanes;
      }
      done |= next;
    }
    return done;
  }

 private:
  enum class Outcome : std::uint8_t { kUnclear, kAdded, kSettled };

  [[nodiscard, gnu::always_inline]] bool are_all_initialised(LaneRun run) const {
    if (view_.is_initialised == nullptr) return true;
    const std::uint8_t* flags = view_.is_initialised + run.offset;
    if (run.count > 1) return std::memchr(flags, 0, std::size_t{run.count} * kBytes) == nullptr;
    constexpr std::array<std::uint8_t, 16> kAll = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    return std::memcmp(flags, kAll.data(), kBytes) == 0;
  }

  [[gnu::always_inline]] Outcome add(WordHistory& word, const AccessRecord& now) const {
    constexpr bool kIsRead = kKind == AccessKind::kRead;
    if (kBytes >= 4 && rules_.has_only_ordered_accesses(word, now)) {
      (kIsRead ? word.others[0] : word.write) = now;
      return Outcome::kAdded;
    }
    if (kIsRead && rules_.is_settled(word, now)) return Outcome::kSettled;
    const auto& [first, second] = word.others;
    if (rules_.may_race(word.write, now) ||
        (first.kind() != kKind && rules_.may_race(first, now)) ||
        (second.kind() != kKind && rules_.may_race(second, now)))
      return Outcome::kUnclear;
    rules_.add(word, now, kKind);
    return kIsRead && rules_.is_settled(word, now) ? Outcome::kSettled : Outcome::kAdded;
  }

  // Adding the same access twice changes nothing, so check_lane() may go over these words again.
  [[gnu::always_inline]] Outcome add_to_each(WordHistory* words, const AccessRecord& now) const {
    Outcome least = Outcome::kSettled;
    for (unsigned k = 0; k < (kBytes + 3) / 4 && least != Outcome::kUnclear; ++k)
      least = std::min(least, add(words[k], now));
    return least;
  }

  [[gnu::always_inline]] void check_fully(int lane, std::uint32_t offset) const {
    check_lane(context_, instruction_, view_, {lane, view_.region->begin + offset, kBytes, kKind},
               kKind == AccessKind::kWrite ? values_ + (std::size_t{kBytes} * lane) : nullptr);
  }

  Context& context_;
  const Instruction& instruction_;
  const View& view_;
  const std::byte* values_;
  RaceRules rules_;
  AccessRecord first_lane_;
};

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline Mask settled_lanes(const AccessPattern& pattern,
                                                               std::uint32_t lowest) {
  constexpr std::uint32_t kWords = (1U << (kBytes + 3) / 4) - 1;
  const SettledWords::Bits& bits = *pattern.settled;
  if (bits.empty()) return 0;
  Mask lanes = 0;
  if (kBytes >= 4 && pattern.span < 128) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, &bits[lowest / 128], sizeof pair);
    const Eight near = Eight{} + static_cast<std::uint32_t>(pair >> (lowest / 4 % 32));
    for (unsigned k = 0; k < kEights; ++k)
      lanes |= top_bits((near >> eight(pattern.distances, k) / 4 & kWords) == kWords) << (8 * k);
    return lanes;
  }
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight word = (eight(pattern.distances, k) + lowest) / 4;
    const Eight found = words_at(bits.data(), word / 32 * 4) >> word % 32;
    lanes |= top_bits((found & kWords) == kWords) << (8 * k);
  }
  return lanes;
}

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::noinline]] void check_unsettled(Context& context, const AccessPattern& pattern,
                                                     std::uint32_t lowest, Mask left) {
  SettledWords::Bits& bits = *pattern.settled;
  const RunChecker<kBytes, AccessKind::kRead> checker(context, pattern, nullptr);
  const auto settle = [&](std::uint32_t offset, unsigned bytes) {
    context.settled.add(bits, pattern.view.size, offset, bytes);
  };
  while (left != 0) {
    const int lane = std::countr_zero(left);
    if (((left & pattern.continuing) >> lane & 2U) != 0) {
      const LaneRun run = first_run<kBytes>(pattern, lowest, left);
      checker.check(run, settle);
      left &= ~run.lanes();
    } else {
      const std::uint32_t distance = pattern.distances.lanes[lane];
      const Mask same = left & lanes_equal_to(pattern.distances, distance);
      left &= ~checker.check_broadcast(same, lowest + distance, settle);
    }
  }
  context.shadow.unlock();
}

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void check_whole_warp_load(Context& context,
                                                                       const AccessPattern& pattern,
                                                                       std::uint32_t lowest) {
  context.settled.keep_only(context.block->order.time);
  const Mask left = context.lanes & ~settled_lanes<kBytes>(pattern, lowest);
  if (left != 0) check_unsettled<kBytes>(context, pattern, lowest, left);
}

}  // namespace spillway::vgpu
