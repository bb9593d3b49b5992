// NVIDIA's compilers copy a float4, or any struct that is aligned to 16 bytes, with 16-byte loads
// and stores. clang uses 8-byte ones, which would double the counted requests.
#pragma once

#include <string>
#include <string_view>

namespace spillway::vgpu {

// Takes LLVM's intermediate representation as text, and replaces each small, aligned memcpy in it
// by a load and a store of a vector.
std::string with_wide_copies(std::string_view llvm_ir);

}  // namespace spillway::vgpu
