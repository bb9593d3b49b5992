// Compares each access with the history of its words; history.hpp explains the method.
#pragma once

#include "device/virtual/findings.hpp"

namespace spillway::vgpu {

// The rules for the accesses that the current warp makes at this moment.
class RaceRules {
 public:
  explicit RaceRules(const Context& context)
      : barrier_(context.block->order.barrier),
        whole_sync_(context.warp->order.whole_sync),
        has_interleaved_(context.block->order.has_interleaved),
        any_block_has_fenced_(!context.grid.fence_times.empty()) {}

  // Of the warp's first lane, and with no bytes yet.
  static AccessRecord record_of(const Context& context, const Instruction& instruction,
                                AccessKind kind) {
    return {context.block->number, context.block->order.time,
            AccessRecord::details_of(context.warp->first_thread, 0, kind, instruction.line)};
  }
  static unsigned bytes_of_word(Address address, unsigned bytes) {
    return bytes >= 4 ? AccessRecord::kWholeWord : ((1U << bytes) - 1) << (address % 4);
  }

  // If so, they race unless a fence or a __syncwarp() of only some lanes orders them.
  [[nodiscard, gnu::always_inline]] bool may_race(const AccessRecord& earlier,
                                                  const AccessRecord& now) const {
    if ((earlier.bytes() & now.bytes()) == 0) return false;
    if (earlier.block != now.block) return true;
    if (earlier.time < barrier_ || earlier.thread() == now.thread()) return false;
    return earlier.warp() != now.warp() || earlier.time >= whole_sync_;
  }

  // Whether a barrier orders all accesses of the word before `now`, and the first of `others` is no
  // atomic. The next read then becomes the first of `others`, and another thread's read the second.
  [[nodiscard, gnu::always_inline]] bool has_only_ordered_accesses(const WordHistory& word,
                                                                   const AccessRecord& now) const {
    const auto is_over = [&](const AccessRecord& record) {
      return (record.time < barrier_ && record.block == now.block) || record.bytes() == 0;
    };
    return is_over(word.others[0]) && is_over(word.others[1]) && is_over(word.write) &&
           word.others[0].kind() == AccessKind::kRead;
  }

  // Whether one more read by this warp, at this time, can neither race nor add to the history: two
  // threads have already read all of the word, and any write would race with one of them.
  [[nodiscard, gnu::always_inline]] bool is_settled(const WordHistory& word,
                                                    const AccessRecord& now) const {
    const auto& [first, second] = word.others;
    if (!is_whole_read(second) || !is_whole_read(first)) return false;
    if (first.block != second.block) return !any_block_has_fenced_ && word.write.bytes() == 0;
    if (first.block != now.block || first.time != now.time || second.time != now.time) return false;
    // A warp that goes on later could order both of its reads with __syncwarp(), and then write.
    if (has_interleaved_ && first.warp() == second.warp() && first.warp() != now.warp())
      return false;
    return word.write.bytes() == 0 || (word.write.block == now.block && word.write.time < barrier_);
  }

  [[gnu::always_inline]] void add(WordHistory& word, const AccessRecord& now,
                                  AccessKind kind) const {
    if (kind == AccessKind::kWrite) {
      replace(word.write, now);
      return;
    }
    // The first record stays for as long as a later access could still race with it.
    const AccessRecord& first = word.others[0];
    const bool first_is_needed =
        first.bytes() != 0 && (first.block != now.block || first.kind() != kind ||
                               (first.thread() != now.thread() && first.time >= barrier_));
    if (!has_two_blocks(word, now)) replace(word.others[first_is_needed ? 1 : 0], now);
  }

 private:
  // Whether two blocks have made the same access as `now`. Every block races with one of them, so
  // both are kept. Otherwise a finding would depend on how the host's threads interleave the
  // blocks.
  [[nodiscard, gnu::always_inline]] bool has_two_blocks(const WordHistory& word,
                                                        const AccessRecord& now) const {
    const auto& [first, second] = word.others;
    return first.block != second.block && !any_block_has_fenced_ &&
           (first.bytes() & second.bytes() & now.bytes()) == now.bytes() &&
           first.kind() == now.kind() && second.kind() == now.kind();
  }
  [[gnu::always_inline]] static bool is_whole_read(const AccessRecord& record) {
    return record.bytes() == AccessRecord::kWholeWord && record.kind() == AccessKind::kRead;
  }
  // An earlier access to other bytes of the word stays in the record, if nothing came in between.
  [[gnu::always_inline]] static void replace(AccessRecord& record, const AccessRecord& now) {
    const bool continues = now.bytes() != AccessRecord::kWholeWord && record.block == now.block &&
                           record.thread() == now.thread() && record.time == now.time &&
                           record.kind() == now.kind();
    record = now.with_bytes(continues ? record.bytes() : 0);
  }

  std::uint32_t barrier_;
  std::uint32_t whole_sync_;
  bool has_interleaved_;
  bool any_block_has_fenced_;
};

// `history` is that of the access's first word. Two writes of the same value do not count as a
// race, so the caller says whether a write changes the memory.
void check_for_race(Context& context, const Instruction& instruction, const Region& region,
                    const LaneAccess& access, bool changes_value, WordHistory* history);

// The events that order accesses.
void record_barrier(Block& block);
void record_warp_sync(Block& block, Warp& warp, Mask lanes);
void record_fence(Context& context, bool is_device_wide);

}  // namespace spillway::vgpu
