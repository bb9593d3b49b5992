// NVIDIA's compilers copy a float4, or any struct that is aligned to 16 bytes, with 16-byte loads
// and stores, and a float2 with 8-byte ones. clang would split such a copy into its members, and
// load each member where it is first used. That would multiply the counted requests and sectors.
#pragma once

#include <string>
#include <string_view>

namespace spillway::vgpu {

// Takes LLVM's intermediate representation as text, before it is optimised. Replaces each small,
// aligned memcpy in it by loads and stores of vectors.
std::string with_wide_copies(std::string_view llvm_ir);

}  // namespace spillway::vgpu
