// NVRTC, the compiler that comes as a library. It takes device code only, and needs no GPU.
#pragma once

#include <filesystem>

#include "device/compile/program.hpp"

namespace spillway::gpu {

// The source can include the kernel files, as "kernels/pair.cuh". Throws Error, with the log.
Program compile_with_nvrtc(const std::string& source, const std::string& source_name,
                           const Recipe& recipe, std::shared_ptr<const KernelFiles> edited = {});

std::string compiler_version();

// Where its library was loaded from. The toolkit's programs are near it.
std::filesystem::path nvrtc_folder();

}  // namespace spillway::gpu
