// nvcc's report on the kernels of a program for which nobody has given nvcc's flags.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/compile/program.hpp"

namespace spillway::vgpu {

struct RealReport {
  gpu::Program program;
  std::vector<std::string> needed_flags = {};  // such as -std=c++20 or --extended-lambda
  // Most courses were written before CUDA 13, which removed some names that their host code uses.
  // If the program uses any, this is nvcc's first error about one.
  std::string removed_name_error = {};
};

// Throws Error, as gpu::compile_user_file() does.
RealReport real_report(const std::filesystem::path& file, int arch,
                       const std::vector<std::string>& options);

}  // namespace spillway::vgpu
