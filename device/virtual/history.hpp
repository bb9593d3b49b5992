// The history of each word of memory during one launch, from which races are found.
//
// Two accesses to the same byte race if they come from different threads, at least one writes, they
// are not both atomic, and nothing orders them. Each block has a logical time, which advances at
// every barrier, __syncwarp() and fence. An access is ordered before a later one if such an event
// that includes both threads has a later time than the access.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace spillway::vgpu {

enum class AccessKind : std::uint8_t { kRead, kWrite, kAtomic };

struct AccessRecord {
  static constexpr unsigned kWholeWord = 15;

  std::uint32_t block;
  std::uint32_t time;
  std::uint32_t details;  // from details_of()

  // `bytes` has one bit for each byte of the word. A record with none is empty.
  static constexpr std::uint32_t details_of(unsigned thread, unsigned bytes, AccessKind kind,
                                            unsigned line) {
    return thread | bytes << 10U | static_cast<unsigned>(kind) << 14U | line << 16U;
  }
  [[nodiscard]] unsigned thread() const { return details & 1023U; }
  [[nodiscard]] unsigned warp() const { return thread() / 32; }
  [[nodiscard]] unsigned bytes() const { return details >> 10U & kWholeWord; }
  [[nodiscard]] AccessKind kind() const { return static_cast<AccessKind>(details >> 14U & 3U); }
  [[nodiscard]] unsigned line() const { return details >> 16U; }

  // The same access by the thread that comes so many lanes later.
  [[nodiscard]] AccessRecord by_later_lane(unsigned lanes) const {
    return {block, time, details + lanes};
  }
  [[nodiscard]] AccessRecord with_bytes(unsigned more) const {
    return {block, time, details | more << 10U};
  }
};

// The last write, and two of the reads and atomics since then. Those two come from different
// threads, so a later write always meets one that is not its own.
struct WordHistory {
  AccessRecord write;
  std::array<AccessRecord, 2> others;
};

// The histories of a piece of memory. A position counts bytes from its start.
//
// An aligned group of four words is often used as a whole: by one lane with a float4, or by four
// consecutive lanes with a float each. While that is so, the four histories differ only in their
// lanes, and only the first one is kept.
class History {
 public:
  static constexpr unsigned kGroupBytes = 16;

  // Starts again, with no accesses.
  void reset(std::size_t bytes);
  [[nodiscard]] bool is_empty() const { return groups_.empty(); }

  // The history that stands for the whole group, when consecutive lanes of one warp use all of it
  // with `lane_bytes` each. Null if the group has been used in another way.
  WordHistory* of_group(std::uint32_t position, unsigned lane_bytes) {
    Group& group = groups_[position / kGroupBytes];
    if (group.lane_bytes == kUnused) group.lane_bytes = lane_bytes;
    return group.lane_bytes == lane_bytes ? &group.first : nullptr;
  }
  // The histories of this word and of the later words of its group.
  WordHistory* of_words(std::uint32_t position) {
    if (groups_[position / kGroupBytes].lane_bytes != kSeparate) separate(position / kGroupBytes);
    return &words_[position / 4];
  }

 private:
  static constexpr unsigned kUnused = 0;
  static constexpr unsigned kSeparate = ~0U;
  struct Group {
    WordHistory first;
    unsigned lane_bytes;  // or one of the two values above
  };

  void separate(std::size_t index);

  std::vector<Group> groups_;
  // Null until it is needed. Only the words of separate groups have values.
  std::unique_ptr<WordHistory[]> words_;  // NOLINT(modernize-avoid-c-arrays): a vector writes all
};

struct WarpOrder {
  std::uint32_t whole_sync = 0;  // the time of the last __syncwarp() of all lanes
  // For each pair of lanes, the time of their last __syncwarp(). Empty until only some lanes call
  // one.
  std::vector<std::uint32_t> pair_syncs;
};

struct BlockOrder {
  std::uint32_t time = 0;
  std::uint32_t barrier = 0;  // the time of the last one
  std::uint32_t fence = 0;    // and of the last fence of any scope
  bool has_polled = false;    // a thread has run an atomic or a volatile load
  // Since the last barrier, a warp's turn has ended before that warp came to the next one.
  bool has_interleaved = false;
};

}  // namespace spillway::vgpu
