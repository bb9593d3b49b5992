// The runtime's functions that allocate and free memory, and those for textures.
#include <fmt/format.h>
#include <sys/mman.h>

#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

std::string allocation_name(const ProgramState& state, const char* kind) {
  return fmt::format("the {} array from allocation {}", kind, state.allocation_count);
}

// The same pages are mapped twice. Kernels use the second mapping, which is never protected.
Region* map_twice(ProgramState& state, size_t bytes, const char* kind) {
  void* for_host = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  void* for_device =
      for_host != MAP_FAILED ? mremap(for_host, 0, bytes, MREMAP_MAYMOVE) : MAP_FAILED;
  if (for_device == MAP_FAILED) return nullptr;
  Region& region = state.memory.share(address_of(for_host), static_cast<std::byte*>(for_device),
                                      bytes, allocation_name(state, kind));
  region.writers.resize((bytes + 3) / 4);
  return &region;
}

cudaError_t allocate(void** memory, size_t bytes, Allocator allocator) {
  return runtime_call([&](ProgramState& state) {
    if (memory == nullptr) return cudaErrorInvalidValue;
    *memory = nullptr;
    if (bytes == 0) return cudaSuccess;
    if (bytes >
        std::min(state.job.memory_bytes - state.allocated_bytes, AddressSpace::kLargestRegion))
      return cudaErrorMemoryAllocation;
    ++state.allocation_count;
    Region* region =
        allocator == Allocator::kDevice
            ? &state.memory.allocate(Space::kGlobal, bytes, allocation_name(state, "device"))
            : map_twice(state, bytes, allocator == Allocator::kPinned ? "pinned" : "managed");
    if (region == nullptr) return cudaErrorMemoryAllocation;
    region->is_on_host =
        allocator == Allocator::kPinned;  // a card moves managed pages to its own memory
    state.allocations[region->begin] = allocator;
    state.allocated_bytes += bytes;
    *memory = pointer_to(region->begin);
    return cudaSuccess;
  });
}

cudaError_t release(void* memory, std::initializer_list<Allocator> allocators) {
  return runtime_call([&](ProgramState& state) {
    if (memory == nullptr) return cudaSuccess;
    const auto found = state.allocations.find(address_of(memory));
    if (found == state.allocations.end() || std::ranges::count(allocators, found->second) == 0)
      return cudaErrorInvalidValue;
    const cudaError_t error = state.finish(state.queue.wait_for_all());
    Region& region = *state.memory.find(found->first);
    if (found->second != Allocator::kRegistered) state.allocated_bytes -= region.bytes;
    if (!region.writers.empty()) {
      munmap(memory, region.bytes);
      munmap(region.data, region.bytes);
    }
    state.memory.release(region);
    state.allocations.erase(found);
    return error;
  });
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::address_of;
using spillway::vgpu::allocate;
using spillway::vgpu::Allocator;
using spillway::vgpu::ProgramState;
using spillway::vgpu::release;
using spillway::vgpu::runtime_call;

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return allocate(memory, bytes, Allocator::kDevice);
}

cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t /*stream*/) {
  return allocate(memory, bytes, Allocator::kDevice);
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  return allocate(memory, bytes, Allocator::kPinned);
}

cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return cudaMalloc(memory, *pitch * rows);
}

cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned /*flags*/) {
  return allocate(memory, bytes, Allocator::kPinned);
}

cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned /*flags*/) {
  return allocate(memory, bytes, Allocator::kManaged);
}

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned /*flags*/) {
  return runtime_call([&](ProgramState& state) {
    if (memory == nullptr || bytes == 0 ||
        !state.allocations.emplace(address_of(memory), Allocator::kRegistered).second)
      return cudaErrorInvalidValue;
    state.memory.share(address_of(memory), static_cast<std::byte*>(memory), bytes,
                       "the registered host array");
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* memory) { return release(memory, {Allocator::kRegistered}); }

cudaError_t cudaFree(void* memory) {
  return release(memory, {Allocator::kDevice, Allocator::kManaged});
}

cudaError_t cudaFreeHost(void* memory) { return release(memory, {Allocator::kPinned}); }

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return runtime_call([&](ProgramState& state) {
    const spillway::vgpu::Region* region = state.memory.find(address_of(on_host));
    if (region == nullptr || !region->is_on_host || !region->holds(address_of(on_host), 1))
      return cudaErrorInvalidValue;
    *on_device = on_host;
    return cudaSuccess;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return runtime_call([&](ProgramState& state) {
    *total = state.job.memory_bytes;
    *free = *total - state.allocated_bytes;
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return runtime_call([&](ProgramState& state) {
    if (!state.variables.contains(symbol)) return cudaErrorInvalidSymbol;
    *address = spillway::vgpu::pointer_to(state.variables.at(symbol)->begin);
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return runtime_call([&](ProgramState& state) {
    if (!state.variables.contains(symbol)) return cudaErrorInvalidSymbol;
    *bytes = state.variables.at(symbol)->bytes;
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return runtime_call([&](ProgramState& state) {
    const spillway::vgpu::Address address = address_of(pointer);
    const spillway::vgpu::Region* region = state.memory.find(address);
    void* same = spillway::vgpu::pointer_to(address);
    if (region == nullptr || !region->holds(address, 1)) {
      *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, same};
    } else if (spillway::vgpu::AddressSpace::is_device_address(address)) {
      *attributes = {cudaMemoryTypeDevice, 0, same, nullptr};
    } else {
      *attributes = {region->is_on_host ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0, same,
                     same};
    }
    return cudaSuccess;
  });
}

void spillway_name_array(const void* array, const char* name) {
  (void)runtime_call([&](ProgramState& state) {
    if (state.allocations.contains(address_of(array)))
      state.memory.find(address_of(array))->name = name;
    return cudaSuccess;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* /*sampling*/, const void* /*view*/) {
  return runtime_call([&](ProgramState& state) {
    const auto& linear = resource->res.linear;
    const spillway::vgpu::Region* region = state.memory.find(address_of(linear.devPtr));
    if (resource->resType != cudaResourceTypeLinear || region == nullptr)
      return cudaErrorInvalidValue;
    *texture = address_of(linear.devPtr);
    state.memory.set_texture(*texture, linear.sizeInBytes);
    return cudaSuccess;
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return runtime_call([&](ProgramState& state) {
    state.add_work(
        {.run = [&state, texture](std::uint32_t) { state.memory.set_texture(texture, 0); }});
    return cudaSuccess;
  });
}
