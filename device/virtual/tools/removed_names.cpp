#include "device/virtual/tools/removed_names.hpp"

#include <algorithm>
#include <array>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "device/compile/user_file.hpp"

namespace spillway::vgpu {
namespace {

// Only the kernels are compiled, so declarations are enough.
constexpr std::string_view kRemovedDeclarations = R"(
struct cudaDeviceProp12 : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
};
#define cudaDeviceProp cudaDeviceProp12
cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int);
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
)";

bool may_be_about_removed_name(std::string_view line) {
  constexpr std::array kSigns = {"\"cudaDeviceProp\" has no member", "\"cudaMemLocation\"",
                                 "\"cudaThread"};
  return std::ranges::any_of(kSigns, [&](const char* sign) { return has(line, sign); });
}

}  // namespace

RealReport report_with_removed_names(const std::filesystem::path& file, gpu::Recipe recipe) try {
  return {gpu::compile_user_file(file, recipe)};
} catch (const Error& error) {
  const std::vector<std::string_view> lines = lines_of(error.what());
  const auto complaint = std::ranges::find_if(lines, may_be_about_removed_name);
  if (complaint == lines.end()) throw;
  const TemporaryFolder folder;
  write_file(folder / "removed.h", kRemovedDeclarations);
  recipe.more.push_back("--pre-include=" + (folder / "removed.h").string());
  return {gpu::compile_user_file(file, recipe), std::string(*complaint)};
}

}  // namespace spillway::vgpu
