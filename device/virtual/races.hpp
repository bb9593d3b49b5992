// Compares each access with the history of its words; shadow.hpp explains the method.
#pragma once

#include "device/virtual/findings.hpp"

namespace spillway::vgpu {

// `history` is that of the access's first word. Two writes of the same value do not count as a
// race, so the caller says whether a write changes the memory.
void check_for_race(Context& context, const Instruction& instruction, const Region& region,
                    const LaneAccess& access, bool changes_value, WordHistory* history);

// Whether one more read of a shared word can neither race nor add to its history: two threads have
// already read all of it since the last barrier, and none has written it.
inline bool is_already_read(const WordHistory& word, const BlockOrder& order) {
  const auto is_recent_read = [&](const AccessRecord& record) {
    return record.bytes == 15 && record.kind == static_cast<unsigned>(AccessKind::kRead) &&
           record.time == order.time;
  };
  return is_recent_read(word.others[1]) && is_recent_read(word.others[0]) &&
         word.write.time < order.barrier;
}

// The events that order accesses.
void record_barrier(Block& block);
void record_warp_sync(Block& block, Warp& warp, Mask lanes);
void record_fence(Context& context, bool is_device_wide);

}  // namespace spillway::vgpu
