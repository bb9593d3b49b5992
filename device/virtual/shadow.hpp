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
#include <mutex>
#include <unordered_map>
#include <vector>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

enum class AccessKind : std::uint8_t { kRead, kWrite, kAtomic };

struct AccessRecord {
  std::uint32_t block;
  std::uint32_t time;
  std::uint16_t line;
  std::uint16_t thread : 10;
  std::uint16_t bytes : 4;  // one bit for each byte of the word. Zero: the record is empty
  std::uint16_t kind : 2;   // an AccessKind
};

// The last write, and two of the reads and atomics since then. Those two come from different
// threads, so a later write always meets one that is not its own.
struct WordHistory {
  AccessRecord write;
  std::array<AccessRecord, 2> others;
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
};

// 4 KiB of global memory.
struct ShadowPage {
  static constexpr std::uint64_t kBytes = 4096;

  std::mutex mutex;
  std::vector<WordHistory> history;  // empty until it is needed
  // The page as it was before the launch, kept only while blocks run in parallel.
  Region* saved_from = nullptr;
  std::uint64_t saved_offset = 0;
  std::vector<std::byte> saved_data;
  std::vector<std::uint8_t> saved_is_initialised;

  void save(Region& region, std::uint64_t offset);
};

class GlobalShadow {
 public:
  // `key` is the address of the page's first byte.
  ShadowPage& page(Address key);
  // Puts back every page that was saved.
  void undo();

 private:
  std::mutex mutex_;
  std::unordered_map<Address, ShadowPage> pages_;
};

// One host thread's way into the GlobalShadow. It holds the lock of one page at a time.
class ShadowCursor {
 public:
  explicit ShadowCursor(GlobalShadow& shadow) : shadow_(shadow) {}

  // The page that holds this offset of the region. It stays locked until the next call.
  ShadowPage& lock(const Region& region, std::uint64_t offset) {
    const Address key = region.begin + offset / ShadowPage::kBytes * ShadowPage::kBytes;
    if (key != locked_key_) move_to(key);
    return *locked_;
  }
  void unlock();

 private:
  void move_to(Address key);

  GlobalShadow& shadow_;
  std::array<std::pair<Address, ShadowPage*>, 1024> recent_{};
  Address locked_key_ = 0;
  ShadowPage* locked_ = nullptr;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace spillway::vgpu
