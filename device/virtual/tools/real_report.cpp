#include "device/virtual/tools/real_report.hpp"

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

// Returns whether it has learnt something new from the error.
bool learn_from(std::string_view error, RealReport& report) {
  const std::vector<std::string_view> lines = lines_of(error);
  const auto complaint = std::ranges::find_if(lines, may_be_about_removed_name);
  if (complaint != lines.end() && report.removed_name_error.empty()) {
    report.removed_name_error = *complaint;
    return true;
  }
  // compile_user_file() ends its message with this advice.
  const std::string_view advice = text_after(error, "Give nvcc the flag ");
  const std::string flag(advice.substr(0, advice.find(':')));
  if (flag.empty() || std::ranges::count(report.needed_flags, flag) > 0) return false;
  report.needed_flags.push_back(flag);
  return true;
}

}  // namespace

RealReport real_report(const std::filesystem::path& file, int arch,
                       const std::vector<std::string>& options) {
  const TemporaryFolder folder;
  write_file(folder / "removed.h", kRemovedDeclarations);
  for (RealReport report;;) {
    gpu::Recipe recipe{.arch = arch, .more = options, .standard = ""};
    recipe.more.insert(recipe.more.end(), report.needed_flags.begin(), report.needed_flags.end());
    if (!report.removed_name_error.empty())
      recipe.more.push_back("--pre-include=" + (folder / "removed.h").string());
    try {
      report.program = gpu::compile_user_file(file, recipe);
      if (report.program.recipe.standard == "c++20") report.needed_flags.emplace_back("-std=c++20");
      return report;
    } catch (const Error& error) {
      if (!learn_from(error.what(), report)) throw;
    }
  }
}

}  // namespace spillway::vgpu
