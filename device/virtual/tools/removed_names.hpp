// Most courses were written before CUDA 13, which removed some names that their host code uses. The
// virtual GPU has those names, but it also needs nvcc's report on the kernels.
#pragma once

#include <filesystem>
#include <string>

#include "device/compile/program.hpp"

namespace spillway::vgpu {

struct RealReport {
  gpu::Program program;
  // nvcc's first error, if it refuses the file only because of those names. Else empty.
  std::string removed_name_error = {};
};

// Throws Error, as gpu::compile_user_file() does.
RealReport report_with_removed_names(const std::filesystem::path& file, gpu::Recipe recipe);

}  // namespace spillway::vgpu
