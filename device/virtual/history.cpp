#include "device/virtual/history.hpp"

namespace spillway::vgpu {

void History::reset(std::size_t bytes) {
  const std::size_t groups = (bytes + kGroupBytes - 1) / kGroupBytes;
  if (groups != groups_.size()) words_.reset();
  groups_.clear();
  groups_.resize(groups);
}

void History::separate(std::size_t index) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  if (!words_) words_ = std::make_unique_for_overwrite<WordHistory[]>(4 * groups_.size());
  Group& group = groups_[index];
  const WordHistory first = group.first;
  const unsigned lanes_in_group = group.lane_bytes == kUnused ? 1 : kGroupBytes / group.lane_bytes;
  for (unsigned word = 0; word < 4; ++word) {
    const unsigned lane = word * lanes_in_group / 4;
    words_[(4 * index) + word] = {
        first.write.by_later_lane(lane),
        {first.others[0].by_later_lane(lane), first.others[1].by_later_lane(lane)}};
  }
  group.lane_bytes = kSeparate;
}

}  // namespace spillway::vgpu
