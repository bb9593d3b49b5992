// The runtime's functions that copy and fill memory.
#include "device/virtual/cudart/copy_api.hpp"

#include <fmt/format.h>

#include <cstring>
#include <optional>

#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

// The rows of all slices are numbered in one sequence.
struct Shape {
  size_t row_bytes = 0;
  size_t rows_per_slice = 1;
  size_t slices = 1;

  [[nodiscard]] size_t rows() const { return rows_per_slice * slices; }
};

// One end of a copy.
struct Side {
  Address address = 0;
  size_t pitch = 0;
  size_t rows_per_slice = 0;  // that the memory has
  Region* region = nullptr;   // null for ordinary host memory, which is called pageable

  [[nodiscard]] size_t offset_of(const Shape& shape, size_t row) const {
    return ((row / shape.rows_per_slice * rows_per_slice) + (row % shape.rows_per_slice)) * pitch;
  }
  [[nodiscard]] size_t span(const Shape& shape) const {
    return offset_of(shape, shape.rows() - 1) + shape.row_bytes;
  }
  [[nodiscard]] std::byte* row(const Shape& shape, size_t number) const {
    std::byte* first = region != nullptr ? region->data + (address - region->begin)
                                         : static_cast<std::byte*>(pointer_to(address));
    return first + offset_of(shape, number);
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
                        region->holds(side.address, side.span(shape)))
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
                        side.span(shape), static_cast<std::int64_t>(side.address - region->begin),
                        region->name, region->bytes);
  }
  state.report_host_finding(
      FindingKind::kOutOfBounds,
      fmt::format("The {} {}.", role,
                  side.address == 0 ? "is a null pointer. Allocate the memory first" : problem));
  return false;
}

void note_written(const Side& to, const Shape& shape, size_t row, std::uint32_t number) {
  if (to.region == nullptr) return;
  const size_t bytes = shape.row_bytes;
  const Address address = to.address + to.offset_of(shape, row);
  to.region->mark_initialised(address, bytes);
  const size_t offset = address - to.region->begin;
  if (!to.region->writers.empty())
    std::fill_n(&to.region->writers[offset / 4], ((offset % 4) + bytes + 3) / 4, number);
}

// A copy of uninitialised device memory is uninitialised too.
void copy_rows(const Side& to, const Side& from, const Shape& shape, std::uint32_t number) {
  for (size_t row = 0; row < shape.rows(); ++row) {
    std::memmove(to.row(shape, row), from.row(shape, row), shape.row_bytes);
    if (to.region == nullptr || to.region->is_initialised.empty() || from.region == nullptr ||
        from.region->is_initialised.empty()) {
      note_written(to, shape, row, number);
    } else {
      std::memmove(&to.region->is_initialised[to.row(shape, row) - to.region->data],
                   &from.region->is_initialised[from.row(shape, row) - from.region->data],
                   shape.row_bytes);
    }
  }
}

std::vector<std::span<std::byte>> watched_part(const Side& to, const Shape& shape) {
  if (to.region == nullptr || to.region->writers.empty()) return {};
  return {{static_cast<std::byte*>(pointer_to(to.address)), to.span(shape)}};
}

template <class Body>
cudaError_t submit_call(cudaStream_t stream, Body body) {
  return runtime_call([&](ProgramState& state) { return state.submit(stream, body); });
}

// With pageable memory on either side, CUDA has finished with that memory when the call returns.
cudaError_t copy(Side to, Side from, Shape shape, cudaMemcpyKind kind, cudaStream_t handle,
                 bool waits) {
  return submit_call(handle, [=](ProgramState& state, const Stream* stream) mutable {
    if (kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (shape.row_bytes == 0 || shape.rows() == 0) return cudaSuccess;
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
      state.clock += shape.row_bytes * shape.rows() / 32;
    };
    const std::uint32_t number = state.add_work(
        {.stream = stream, .run = run, .host_memory = watched_part(to, shape), .name = "a copy"});
    if (!waits && to.region != nullptr && from.region != nullptr) return cudaSuccess;
    return state.finish(state.queue.wait_for_work(number));
  });
}

// A position in a CUDA array counts elements, and one in other memory counts bytes.
std::optional<Side> side_at(const cudaArray* array, cudaPitchedPtr memory, cudaPos first,
                            const Shape& shape) {
  if ((array != nullptr) == (memory.ptr != nullptr)) return std::nullopt;
  if (array != nullptr) {
    memory = {array->data, array->pitch(), array->size.width, array->size.height};
    first.x *= array->element_bytes();
  }
  if (first.x + shape.row_bytes > memory.pitch ||
      (shape.slices > 1 && first.y + shape.rows_per_slice > memory.ysize))
    return std::nullopt;
  return Side{
      address_of(memory.ptr) + (((first.z * memory.ysize) + first.y) * memory.pitch) + first.x,
      memory.pitch, memory.ysize};
}

cudaError_t copy_box(const cudaMemcpy3DParms& box, cudaStream_t stream, bool waits) {
  const cudaArray* array = box.dstArray != nullptr ? box.dstArray : box.srcArray;
  const Shape shape{box.extent.width * (array != nullptr ? array->element_bytes() : 1),
                    box.extent.height, box.extent.depth};
  const std::optional<Side> to = side_at(box.dstArray, box.dstPtr, box.dstPos, shape);
  const std::optional<Side> from = side_at(box.srcArray, box.srcPtr, box.srcPos, shape);
  return to && from ? copy(*to, *from, shape, box.kind, stream, waits)
                    : last_error() = cudaErrorInvalidValue;
}

// `pattern` has the byte for each offset in a row, modulo 4.
cudaError_t fill(Side to, Shape shape, std::uint32_t pattern, cudaStream_t handle,
                 bool waits_for_host_memory) {
  return submit_call(handle, [=](ProgramState& state, const Stream* stream) mutable {
    if (shape.row_bytes == 0 || shape.rows() == 0) return cudaSuccess;
    if ((shape.rows() > 1 && shape.row_bytes > to.pitch) ||
        !resolve(state, to, shape, true, "memory that cudaMemset() fills"))
      return cudaErrorInvalidValue;
    const auto run = [to, shape, pattern](std::uint32_t number) {
      for (size_t row = 0; row < shape.rows(); ++row) {
        std::byte* bytes = to.row(shape, row);
        const size_t whole = shape.row_bytes / 4 * 4;
        for (size_t at = 0; at < whole; at += 4) std::memcpy(bytes + at, &pattern, 4);
        std::memcpy(bytes + whole, &pattern, shape.row_bytes % 4);
        note_written(to, shape, row, number);
      }
    };
    const std::uint32_t number = state.add_work({.stream = stream,
                                                 .run = run,
                                                 .host_memory = watched_part(to, shape),
                                                 .name = "cudaMemsetAsync()"});
    const bool waits = waits_for_host_memory && !AddressSpace::is_device_address(to.address);
    return waits ? state.finish(state.queue.wait_for_work(number)) : cudaSuccess;
  });
}

std::uint32_t repeated_byte(int value) { return static_cast<std::uint8_t>(value) * 0x01010101U; }

}  // namespace

cudaError_t fill_elements(const cudaMemsetParams& memory, cudaStream_t stream) {
  const unsigned bytes = memory.elementSize;
  if (bytes != 1 && bytes != 2 && bytes != 4) return cudaErrorInvalidValue;
  const std::uint32_t largest = ~0U >> (32 - (8 * bytes));
  return fill({address_of(memory.dst), memory.pitch}, {memory.width * bytes, memory.height},
              (memory.value & largest) * (~0U / largest), stream, false);
}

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

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return spillway::vgpu::copy_box(*copy, nullptr, true);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return spillway::vgpu::copy_box(*copy, stream, false);
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return spillway::vgpu::fill({address_of(memory)}, {bytes}, spillway::vgpu::repeated_byte(value),
                              stream, false);
}

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  return cudaMemset3D({memory, bytes, bytes, 1}, value, {bytes, 1, 1});
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent size) {
  return spillway::vgpu::fill({address_of(memory.ptr), memory.pitch, memory.ysize},
                              {size.width, size.height, size.depth},
                              spillway::vgpu::repeated_byte(value), nullptr, true);
}
