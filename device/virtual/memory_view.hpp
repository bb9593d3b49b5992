// A region as the current block sees it, and what must happen before a lane touches it.
#pragma once

#include <algorithm>

#include "device/virtual/findings.hpp"

namespace spillway::vgpu {

inline std::byte* bytes_at(const Context& context, const View& view, int lane,
                           std::uint64_t offset) {
  return view.data != nullptr ? view.data + offset : context.warp->local(lane, offset);
}

inline View view_of(const Context& context, Region& region) {
  const Grid& grid = context.grid;
  if (region.space == Space::kShared) {
    const std::uint32_t offset =
        region.index < grid.shared_offsets.size() ? grid.shared_offsets[region.index] : kNowhere;
    if (offset == kNowhere) return {&region};  // it belongs to another kernel
    const bool is_dynamic = region.index == AddressSpace::kDynamicSharedIndex;
    return {&region, is_dynamic ? grid.launch.dynamic_shared_bytes : region.bytes,
            context.block->shared_memory.data() + offset,
            context.checks ? context.block->is_shared_initialised.data() + offset : nullptr,
            context.checks};
  }
  if (region.space == Space::kLocal)
    return {&region,
            context.frame.first_byte + grid.code.functions[context.frame.function].frame_bytes};
  if (region.space == Space::kParameter) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): stores to this space are refused
    auto* arguments = const_cast<std::byte*>(grid.launch.arguments.data());
    return {&region, grid.launch.arguments.size(), arguments};
  }
  return {&region, region.is_freed ? 0 : region.bytes, region.data,
          region.is_initialised.empty() ? nullptr : region.is_initialised.data(),
          context.checks && region.space == Space::kGlobal};
}

struct HistoryPlace {
  History& history;
  std::uint32_t position;
};

// Only if View::has_history. For global memory, the page's lock is then held.
[[gnu::always_inline]] inline HistoryPlace history_at(Context& context, const View& view,
                                                      std::uint64_t offset) {
  const Region& region = *view.region;
  if (region.space == Space::kShared) {
    return {context.block->shared_history,
            static_cast<std::uint32_t>(context.grid.shared_offsets[region.index] + offset)};
  }
  History& history = context.shadow.lock(region, region.begin + offset).history;
  if (history.is_empty()) history.reset(ShadowPage::kBytes);
  return {history, static_cast<std::uint32_t>((region.begin + offset) % ShadowPage::kBytes)};
}

// For bytes in one page. If other host threads run, the lock of a global page is then held, so that
// none of them changes the same bytes.
[[gnu::always_inline]] inline void prepare_to_change(Context& context, const View& view,
                                                     std::uint64_t offset, unsigned bytes) {
  Region& region = *view.region;
  if (region.space != Space::kGlobal) return;
  if (context.grid.is_parallel) {
    ShadowPage& page = context.shadow.lock(region, region.begin + offset);
    if (page.saved_from == nullptr) page.save(region, region.begin + offset);
  }
  if (!region.writers.empty())
    std::fill_n(&region.writers[offset / 4], ((offset % 4) + bytes + 3) / 4,
                context.grid.launch.number);
}

// Reports a read of uninitialised memory and a race, and adds the access to the history. Only if
// View::has_history. `new_value` is null unless the access is a store.
void check_lane(Context& context, const Instruction& instruction, const View& view,
                LaneAccess access, const void* new_value);

}  // namespace spillway::vgpu
