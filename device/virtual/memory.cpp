#include "device/virtual/memory.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace spillway::vgpu {
namespace {

// An address this close to host memory that kernels may use is reported as outside that memory.
constexpr Address kNearHostRegion = 4096;

}  // namespace

void Region::mark_initialised(Address address, std::uint64_t size) {
  SPILLWAY_ASSERT(holds(address, size));
  if (size == bytes) is_initialised = {};
  if (!is_initialised.empty()) std::fill_n(&is_initialised[address - begin], size, 1);
}

AddressSpace::AddressSpace() {
  reserve(Space::kLocal, 0, "the thread's local memory");
  reserve(Space::kParameter, 0, "the kernel's arguments");
  reserve(Space::kShared, 0, "the dynamic shared memory").index = kDynamicSharedIndex;
}

Region& AddressSpace::reserve(Space space, std::uint64_t bytes, std::string name) {
  SPILLWAY_ASSERT(bytes <= kLargestRegion && regions_.size() < kDeviceBit >> kOffsetBits);
  const Address begin = kDeviceBit | regions_.size() << kOffsetBits | kMiddle;
  return *regions_.emplace_back(std::make_unique<Region>(space, std::move(name), begin, bytes));
}

Region& AddressSpace::allocate(Space space, std::uint64_t bytes, std::string name) {
  Region& region = reserve(space, bytes, std::move(name));
  region.owned_data.assign(bytes, kPoison);
  region.data = region.owned_data.data();
  region.is_initialised.assign(bytes, 0);
  return region;
}

Region& AddressSpace::share(Address address, std::byte* data, std::uint64_t bytes,
                            std::string name) {
  auto region = std::make_unique<Region>(Space::kGlobal, std::move(name), address, bytes, data);
  region->is_on_host = true;
  return *(host_regions_[address] = std::move(region));
}

void AddressSpace::release(Region& region) {
  if (!is_device_address(region.begin)) {
    host_regions_.erase(region.begin);  // the host may use these addresses again
    return;
  }
  region = {.space = region.space,
            .name = region.name,
            .begin = region.begin,
            .bytes = region.bytes,
            .is_freed = true};
}

Region* AddressSpace::find_on_host(Address address) const {
  const auto next = host_regions_.upper_bound(address);
  if (next != host_regions_.begin()) {
    Region& before = *std::prev(next)->second;
    if (address - before.begin < before.bytes + kNearHostRegion) return &before;
  }
  const bool is_near_next = next != host_regions_.end() && next->first - address < kNearHostRegion;
  return is_near_next ? next->second.get() : nullptr;
}

}  // namespace spillway::vgpu
