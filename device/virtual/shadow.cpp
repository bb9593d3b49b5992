#include "device/virtual/shadow.hpp"

#include <algorithm>
#include <span>

namespace spillway::vgpu {

void ShadowPage::save(Region& region, Address address) {
  const Address first = first_address(region, address);
  saved_from = &region;
  saved_offset = first - region.begin;
  const std::uint64_t size = std::min(kBytes - (first % kBytes), region.bytes - saved_offset);
  saved_data.assign(region.data + saved_offset, region.data + saved_offset + size);
  if (region.is_initialised.empty()) return;
  const auto flags = std::span(region.is_initialised).subspan(saved_offset, size);
  saved_is_initialised.assign(flags.begin(), flags.end());
}

ShadowPage& GlobalShadow::page(Address key) {
  const std::scoped_lock lock(mutex_);
  return pages_[key];
}

void GlobalShadow::undo() {
  for (const auto& [key, page] : pages_) {
    if (page.saved_from == nullptr) continue;
    std::ranges::copy(page.saved_data, page.saved_from->data + page.saved_offset);
    if (!page.saved_is_initialised.empty())
      std::ranges::copy(page.saved_is_initialised,
                        &page.saved_from->is_initialised[page.saved_offset]);
  }
}

void ShadowCursor::move_to(Address key) {
  unlock();  // first, so that two threads never wait for each other's page
  auto& [recent_key, page] =
      recent_[(key / ShadowPage::kBytes + (key >> 36U) * 97) % recent_.size()];
  if (recent_key != key) {
    page = &shadow_.page(key);
    recent_key = key;
  }
  if (has_other_threads_) lock_ = std::unique_lock(page->mutex);
  locked_key_ = key;
  locked_ = page;
}

}  // namespace spillway::vgpu
