// The part of VirtualRuntime that allocates, copies and fills memory.
#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>
#include <span>

#include "device/virtual/backend/virtual_runtime.hpp"

namespace spillway::vgpu {
namespace {

constexpr std::size_t kPinnedAlignment = 256;

Address address_of(const void* memory) { return std::bit_cast<Address>(memory); }

std::byte* data_at(const Region& region, const void* memory) {
  return region.data + (address_of(memory) - region.begin);
}

// A copy of uninitialised bytes is uninitialised too.
void copy_initialisation(Region& target, Address to, const Region* source, Address from,
                         std::size_t bytes) {
  if (source == nullptr || source->is_initialised.empty() || target.is_on_host) {
    target.mark_initialised(to, bytes);
    return;
  }
  target.is_initialised.resize(target.bytes, 1);
  std::memmove(&target.is_initialised[to - target.begin],
               &source->is_initialised[from - source->begin], bytes);
}

}  // namespace

Region* VirtualRuntime::region_holding(const void* memory, std::size_t bytes) const {
  Region* region = memory_.find(address_of(memory));
  return region != nullptr && region->holds(address_of(memory), bytes) ? region : nullptr;
}

cudaError_t VirtualRuntime::memory_info(std::size_t* free, std::size_t* total) {
  return call([&] {
    *total = job_.memory_bytes;
    *free = job_.memory_bytes - allocated_bytes_;
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::allocate(void** memory, std::size_t bytes, gpu::Place place) {
  *memory = nullptr;
  return call([&] {
    if (bytes == 0) return cudaSuccess;
    if (bytes > std::min(job_.memory_bytes - allocated_bytes_, AddressSpace::kLargestRegion))
      return cudaErrorMemoryAllocation;
    allocated_bytes_ += bytes;
    if (place == gpu::Place::kDevice) {
      *memory = std::bit_cast<void*>(memory_.allocate(Space::kGlobal, bytes, "an array").begin);
      return cudaSuccess;
    }
    // The gap after the array keeps a small overrun out of the next pinned array.
    std::vector<std::byte> storage(bytes + (32 * kPinnedAlignment), kPoison);
    std::size_t room = storage.size();
    *memory = storage.data();
    std::align(kPinnedAlignment, bytes, *memory, room);
    memory_.share(address_of(*memory), static_cast<std::byte*>(*memory), bytes, "a pinned array");
    pinned_[*memory] = std::move(storage);
    return cudaSuccess;
  });
}

// As in CUDA, this waits for the device first.
cudaError_t VirtualRuntime::release(void* memory, gpu::Place /*place*/) {
  const std::scoped_lock lock(mutex_);
  const cudaError_t error = wait_for_device();
  Region* region = region_holding(memory, 1);
  if (region == nullptr) return memory == nullptr ? error : cudaErrorInvalidValue;
  for (auto& [stream, queue] : streams_) queue.clear();  // what a failure has left
  allocated_bytes_ -= region->bytes;
  std::erase_if(named_, [&](const auto& entry) { return entry.second == region; });
  memory_.release(*region);
  pinned_.erase(memory);
  return error;
}

void VirtualRuntime::name_memory(const void* memory, std::string_view name) {
  const std::scoped_lock lock(mutex_);
  Region* region = region_holding(memory, 1);
  if (region == nullptr) return;
  region->name = name;
  named_[region->name] = region;
}

// The host's side may be pageable memory, so the copy is made at once, after the stream's work.
cudaError_t VirtualRuntime::copy(void* to, const void* from, std::size_t bytes,
                                 cudaStream_t stream) {
  return call([&] {
    if (const cudaError_t error = wait_for_stream(stream); error != cudaSuccess || bytes == 0)
      return error;
    Region* target = region_holding(to, bytes);
    const Region* source = region_holding(from, bytes);
    if ((target == nullptr && AddressSpace::is_device_address(address_of(to))) ||
        (source == nullptr && AddressSpace::is_device_address(address_of(from))))
      return cudaErrorInvalidValue;
    std::memmove(target != nullptr ? data_at(*target, to) : to,
                 source != nullptr ? data_at(*source, from) : from, bytes);
    if (target != nullptr)
      copy_initialisation(*target, address_of(to), source, address_of(from), bytes);
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::set_to_zero(void* memory, std::size_t bytes, cudaStream_t stream) {
  return call([&] {
    Region* region = region_holding(memory, bytes);
    if (region == nullptr) return cudaErrorInvalidValue;
    return enqueue(stream, [=] {
      std::memset(data_at(*region, memory), 0, bytes);
      region->mark_initialised(address_of(memory), bytes);
      return cudaSuccess;
    });
  });
}

cudaError_t VirtualRuntime::inclusive_scan(void* workspace, std::size_t& workspace_bytes,
                                           int* values, std::int64_t count, cudaStream_t stream) {
  return call([&] {
    if (workspace == nullptr) {
      workspace_bytes = 1;  // so that the next call has a workspace
      return cudaSuccess;
    }
    const Region* region = region_holding(values, count * sizeof(int));
    if (region == nullptr) return cudaErrorInvalidValue;
    // Unsigned numbers may overflow, as the card's do.
    const std::span numbers(reinterpret_cast<unsigned*>(data_at(*region, values)), count);
    return enqueue(stream, [numbers] {
      std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
      return cudaSuccess;
    });
  });
}

cudaError_t VirtualRuntime::create_texture(cudaTextureObject_t* texture, void* float4s,
                                           std::size_t bytes) {
  return call([&] {
    if (region_holding(float4s, bytes) == nullptr) return cudaErrorInvalidValue;
    *texture = address_of(float4s);
    memory_.set_texture(*texture, bytes);
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::destroy_texture(cudaTextureObject_t texture) {
  return call([&] {
    memory_.set_texture(texture, 0);
    return cudaSuccess;
  });
}

}  // namespace spillway::vgpu
