// Reading a texture at coordinates: tex1D(), tex2D() and tex3D(). The formulas are those of the
// CUDA Programming Guide's appendix "Texture Fetching".
#pragma once

#include <array>
#include <cstdint>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

// What a coordinate outside the texture gives. The order is that of cudaTextureAddressMode.
enum class AddressMode : std::uint8_t { kWrap, kClamp, kMirror, kBorder };

struct Texture {
  Address texels = 0;                      // all of them are inside one region
  std::array<std::uint64_t, 3> size = {};  // in texels
  std::uint64_t pitch = 0;                 // the bytes from one row to the next
  unsigned channels = 1;
  unsigned channel_bytes = 4;
  bool is_signed = false;
  bool scales_integers = false;  // to floats in [0, 1], or in [-1, 1] if they are signed
  bool interpolates = false;
  bool has_normalised_coordinates = false;
  std::array<AddressMode, 3> modes = {};
};

// Returns the texture object, which is the address of a region that holds `texture`.
Address add_texture(AddressSpace& memory, const Texture& texture);
// Null if `object` is not one that add_texture() gave, or if its region has been released.
Region* region_of_texture(const AddressSpace& memory, Address object);

// The inputs are the texture object, x, y and z. `detail` is the last axis that is used.
void run_texture_sample(const Instruction& instruction, Context& context);

}  // namespace spillway::vgpu
