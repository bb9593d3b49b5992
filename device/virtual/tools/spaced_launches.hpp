// Visual Studio formats a launch as `kernel<< <1, 32>> >()`. nvcc accepts that, but clang does not.
#pragma once

#include <string>

namespace spillway::vgpu {

// The same source with <<< and >>>. Every other character keeps its line and column.
std::string without_spaced_launches(std::string source);

}  // namespace spillway::vgpu
