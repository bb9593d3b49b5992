// The runtime's functions for CUDA arrays and texture objects.
#include <algorithm>

#include "device/virtual/cudart/program_state.hpp"
#include "device/virtual/textures.hpp"

namespace spillway::vgpu {
namespace {

// Several textures can read the same linear memory, and then they have the same object.
std::multiset<Address>& linear_textures() {
  static auto& textures = *new std::multiset<Address>;  // as for program()
  return textures;
}

// Zero unless there are 1, 2 or 4 channels of the same legal size.
unsigned channels_of(const cudaChannelFormatDesc& format) {
  const bool is_legal_size =
      format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  if (!is_legal_size || format.z != format.w) return 0;
  if (format.y == 0) return format.z == 0 ? 1 : 0;
  if (format.y != format.x) return 0;
  if (format.z == 0) return 2;
  return format.z == format.x ? 4 : 0;
}

cudaError_t create_linear_texture(ProgramState& state, cudaTextureObject_t& object,
                                  const cudaResourceDesc& resource,
                                  const cudaTextureDesc& sampling) {
  const auto& linear = resource.res.linear;
  const Address address = address_of(linear.devPtr);
  if (state.memory.find(address) == nullptr) return cudaErrorInvalidValue;
  if (sampling.readMode != cudaReadModeElementType)
    state.refuse_call("cudaReadModeNormalizedFloat for a texture over linear memory");
  if (linear_textures().contains(address) &&
      state.memory.texture_bytes(address) != linear.sizeInBytes)
    state.refuse_call("textures of different sizes that start at the same address");
  linear_textures().insert(object = address);
  state.memory.set_texture(object, linear.sizeInBytes);
  return cudaSuccess;
}

// `texture` has only its address, size and pitch so far.
cudaError_t create_sampled_texture(ProgramState& state, cudaTextureObject_t& object,
                                   Texture texture, const cudaChannelFormatDesc& format,
                                   const cudaTextureDesc& sampling) {
  const bool has_floats = format.f == cudaChannelFormatKindFloat;
  texture.channels = channels_of(format);
  texture.channel_bytes = format.x / 8;
  texture.is_signed = format.f == cudaChannelFormatKindSigned;
  texture.scales_integers = sampling.readMode == cudaReadModeNormalizedFloat;
  texture.interpolates = sampling.filterMode == cudaFilterModeLinear;
  texture.has_normalised_coordinates = sampling.normalizedCoords != 0;
  for (std::size_t axis = 0; axis < texture.modes.size(); ++axis)
    texture.modes.at(axis) = static_cast<AddressMode>(sampling.addressMode[axis]);
  if (texture.channels == 0) return cudaErrorInvalidChannelDescriptor;
  if (has_floats && format.x == 16) state.refuse_call("textures of halves");
  if (texture.scales_integers && format.x == 32) return cudaErrorInvalidNormSetting;
  if (texture.interpolates && !has_floats && !texture.scales_integers)
    return cudaErrorInvalidFilterSetting;

  const auto [width, height, depth] = texture.size;
  const std::uint64_t row_bytes = width * texture.channels * texture.channel_bytes;
  const Region* region = state.memory.find(texture.texels);
  if (region == nullptr || width * height == 0 || row_bytes > texture.pitch ||
      !region->holds(texture.texels, (((height * depth) - 1) * texture.pitch) + row_bytes))
    return cudaErrorInvalidValue;
  object = add_texture(state.memory, texture);
  return cudaSuccess;
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::address_of;
using spillway::vgpu::ProgramState;
using spillway::vgpu::runtime_call;

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent size, unsigned flags) {
  return runtime_call([&](ProgramState& state) {
    if (flags != cudaArrayDefault) state.refuse_call("CUDA arrays with flags");
    if (spillway::vgpu::channels_of(*format) == 0) return cudaErrorInvalidChannelDescriptor;
    if (size.width == 0) return cudaErrorInvalidValue;
    size = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
    auto made = std::make_unique<cudaArray>(nullptr, *format, size);
    const cudaError_t error =
        cudaMalloc(reinterpret_cast<void**>(&made->data), made->pitch() * size.height * size.depth);
    if (error == cudaSuccess) *array = made.release();
    return error;
  });
}

// The few bytes that describe the array stay, so that a use after this call is found.
cudaError_t cudaFreeArray(cudaArray_t array) {
  return cudaFree(array != nullptr ? array->data : nullptr);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const void* view) {
  return runtime_call([&](ProgramState& state) {
    if (resource == nullptr || sampling == nullptr) return cudaErrorInvalidValue;
    if (view != nullptr) state.refuse_call("views of textures");
    if (resource->resType == cudaResourceTypeLinear)
      return spillway::vgpu::create_linear_texture(state, *texture, *resource, *sampling);
    if (resource->resType == cudaResourceTypePitch2D) {
      const auto& [memory, format, width, height, pitch] = resource->res.pitch2D;
      if (pitch % 32 != 0 || address_of(memory) % 512 != 0) return cudaErrorInvalidValue;
      return spillway::vgpu::create_sampled_texture(
          state, *texture, {address_of(memory), {width, height, 1}, pitch}, format, *sampling);
    }
    const cudaArray* array = resource->res.array.array;
    if (array == nullptr) return cudaErrorInvalidResourceHandle;
    const auto [width, height, depth] = array->size;
    return spillway::vgpu::create_sampled_texture(
        state, *texture, {address_of(array->data), {width, height, depth}, array->pitch()},
        array->format, *sampling);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return runtime_call([&](ProgramState& state) {
    auto& linear = spillway::vgpu::linear_textures();
    linear.extract(texture);
    // Kernels that are queued may still read it.
    state.add_work({.run = [&state, &linear, texture](std::uint32_t) {
      if (spillway::vgpu::Region* region = region_of_texture(state.memory, texture)) {
        state.memory.release(*region);
      } else if (!linear.contains(texture)) {
        state.memory.set_texture(texture, 0);
      }
    }});
    return cudaSuccess;
  });
}
