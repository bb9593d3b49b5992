// The runtime's functions that copy and fill memory.
#include <fmt/format.h>

#include <cstring>

#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

// One end of a copy.
struct Side {
  Address address = 0;
  size_t pitch = 0;
  Region* region = nullptr;  // null for ordinary host memory, which is called pageable

  [[nodiscard]] std::byte* row(size_t number) const {
    std::byte* first = region != nullptr ? region->data + (address - region->begin)
                                         : static_cast<std::byte*>(pointer_to(address));
    return first + (number * pitch);
  }
};

struct Shape {
  size_t row_bytes = 0;
  size_t rows = 1;

  [[nodiscard]] size_t span(const Side& side) const {
    return ((rows - 1) * side.pitch) + row_bytes;
  }
};

// Finds the side's region. Returns false, with a finding, if CUDA would refuse the side.
bool resolve(ProgramState& state, Side& side, const Shape& shape, bool must_be_on_device,
             const char* role) {
  Region* region = state.memory.find(side.address);
  const bool is_pageable = !AddressSpace::is_device_address(side.address) &&
                           (region == nullptr || !region->holds(side.address, 1));
  side.region = is_pageable ? nullptr : region;
  if (is_pageable ? !must_be_on_device && side.address != 0
                  : region != nullptr && region->data != nullptr &&
                        region->holds(side.address, shape.span(side)))
    return true;
  std::string problem =
      "is not memory of the device. Check the order of the arguments, the direction, and the "
      "result of cudaMalloc()";
  if (side.region != nullptr) {
    problem = region->is_freed
                  ? fmt::format("is {}, which has been freed", region->name)
                  : fmt::format(
                        "is {} bytes from offset {} of {}, which has {} bytes. Check the size, "
                        "which counts bytes and not elements",
                        shape.span(side), static_cast<std::int64_t>(side.address - region->begin),
                        region->name, region->bytes);
  }
  state.report_host_finding(
      FindingKind::kOutOfBounds,
      fmt::format("The {} {}.", role,
                  side.address == 0 ? "is a null pointer. Allocate the memory first" : problem));
  return false;
}

void note_written(const Side& to, size_t row, size_t bytes, std::uint32_t number) {
  if (to.region == nullptr) return;
  const Address address = to.address + (row * to.pitch);
  to.region->mark_initialised(address, bytes);
  const size_t offset = address - to.region->begin;
  if (!to.region->writers.empty())
    std::fill_n(&to.region->writers[offset / 4], ((offset % 4) + bytes + 3) / 4, number);
}

// A copy of uninitialised device memory is uninitialised too.
void copy_rows(const Side& to, const Side& from, const Shape& shape, std::uint32_t number) {
  for (size_t row = 0; row < shape.rows; ++row) {
    std::memmove(to.row(row), from.row(row), shape.row_bytes);
    if (to.region == nullptr || to.region->is_initialised.empty() || from.region == nullptr ||
        from.region->is_initialised.empty()) {
      note_written(to, row, shape.row_bytes, number);
    } else {
      std::memmove(&to.region->is_initialised[to.row(row) - to.region->data],
                   &from.region->is_initialised[from.row(row) - from.region->data],
                   shape.row_bytes);
    }
  }
}

std::vector<std::span<std::byte>> watched_part(const Side& to, const Shape& shape) {
  if (to.region == nullptr || to.region->writers.empty()) return {};
  return {{static_cast<std::byte*>(pointer_to(to.address)), shape.span(to)}};
}

// With pageable memory on either side, CUDA has finished with that memory when the call returns.
cudaError_t copy(Side to, Side from, Shape shape, cudaMemcpyKind kind, cudaStream_t stream,
                 bool waits) {
  return runtime_call([&](ProgramState& state) {
    if (kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (!state.usable_streams.contains(stream_of(stream))) return cudaErrorInvalidResourceHandle;
    if (shape.row_bytes == 0 || shape.rows == 0) return cudaSuccess;
    if (shape.row_bytes > std::min(to.pitch, from.pitch)) return cudaErrorInvalidPitchValue;
    if (!resolve(state, to, shape,
                 kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
                 "copy's destination") ||
        !resolve(state, from, shape,
                 kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice,
                 "copy's source"))
      return cudaErrorInvalidValue;
    const auto run = [&state, to, from, shape](std::uint32_t number) {
      if (state.sticky_error == cudaSuccess) copy_rows(to, from, shape, number);
      state.clock += shape.row_bytes * shape.rows / 32;
    };
    const std::uint32_t number = state.add_work({.stream = stream_of(stream),
                                                 .run = run,
                                                 .host_memory = watched_part(to, shape),
                                                 .name = "a copy"});
    if (!waits && to.region != nullptr && from.region != nullptr) return cudaSuccess;
    return state.finish(state.queue.wait_for_work(number));
  });
}

cudaError_t fill(void* memory, int value, size_t bytes, cudaStream_t stream,
                 bool waits_for_host_memory) {
  return runtime_call([&](ProgramState& state) {
    Side to{address_of(memory), bytes};
    if (!state.usable_streams.contains(stream_of(stream))) return cudaErrorInvalidResourceHandle;
    if (bytes == 0) return cudaSuccess;
    if (!resolve(state, to, {bytes}, true, "memory that cudaMemset() fills"))
      return cudaErrorInvalidValue;
    const auto run = [to, value, bytes](std::uint32_t number) {
      std::memset(to.row(0), value, bytes);
      note_written(to, 0, bytes, number);
    };
    const std::uint32_t number = state.add_work({.stream = stream_of(stream),
                                                 .run = run,
                                                 .host_memory = watched_part(to, {bytes}),
                                                 .name = "cudaMemsetAsync()"});
    const bool waits = waits_for_host_memory && !AddressSpace::is_device_address(to.address);
    return waits ? state.finish(state.queue.wait_for_work(number)) : cudaSuccess;
  });
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::address_of;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return spillway::vgpu::copy({address_of(to), to_pitch}, {address_of(from), from_pitch},
                              {row_bytes, rows}, kind, nullptr, true);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return spillway::vgpu::copy({address_of(to), to_pitch}, {address_of(from), from_pitch},
                              {row_bytes, rows}, kind, stream, false);
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return spillway::vgpu::fill(memory, value, bytes, stream, false);
}

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  return spillway::vgpu::fill(memory, value, bytes, nullptr, true);
}
