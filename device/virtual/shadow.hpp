// What a launch keeps about each page of global memory that it touches.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "device/virtual/history.hpp"
#include "device/virtual/memory.hpp"

namespace spillway::vgpu {

// The part of one region that lies in 4 KiB of addresses.
struct ShadowPage {
  static constexpr std::uint64_t kBytes = 4096;

  std::mutex mutex;
  History history;  // empty until it is needed. A position is an address modulo kBytes
  // The page as it was before the launch, kept only while blocks run in parallel.
  Region* saved_from = nullptr;
  std::uint64_t saved_offset = 0;
  std::vector<std::byte> saved_data;
  std::vector<std::uint8_t> saved_is_initialised;

  static Address first_address(const Region& region, Address address) {
    return std::max(region.begin, address / kBytes * kBytes);
  }
  void save(Region& region, Address address);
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
  ShadowCursor(GlobalShadow& shadow, bool has_other_threads)
      : shadow_(shadow), has_other_threads_(has_other_threads) {}

  // The page that holds this address of the region. It stays locked until the next call.
  ShadowPage& lock(const Region& region, Address address) {
    const Address key = ShadowPage::first_address(region, address);
    if (key != locked_key_) move_to(key);
    return *locked_;
  }
  void unlock() {
    if (!lock_) return;
    lock_.unlock();
    locked_key_ = 0;
  }

 private:
  void move_to(Address key);

  GlobalShadow& shadow_;
  bool has_other_threads_;
  std::array<std::pair<Address, ShadowPage*>, 1024> recent_{};
  Address locked_key_ = 0;
  ShadowPage* locked_ = nullptr;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace spillway::vgpu
