// Compiling an ordinary CUDA file for its report. Nothing in it is run.
#pragma once

#include <filesystem>

#include "device/compile/program.hpp"

namespace spillway::gpu {

// Whether its device code is linked in a later step, and can call functions in other files.
bool is_relocatable(const Recipe& recipe);

// nvcc tries first: it is what the user builds with, and the two compilers can differ by a few
// registers. NVRTC takes over for device code where nvcc cannot, and for files that include
// Spillway's own headers. `attribute` is given to every kernel. A recipe that names no standard
// gets nvcc's default, and C++20 if the file needs it. Throws Error.
Program compile_user_file(const std::filesystem::path& path, const Recipe& recipe,
                          const CapAttribute& attribute = {});

}  // namespace spillway::gpu
