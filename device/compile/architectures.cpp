#include "device/compile/architectures.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <vector>

#include "device/card.hpp"

namespace spillway::gpu {
namespace {

// In rising order.
std::vector<int> architectures_of_nvrtc() {
  int count = 0;
  (void)nvrtcGetNumSupportedArchs(&count);
  std::vector<int> architectures(count);
  (void)nvrtcGetSupportedArchs(architectures.data());
  return architectures;
}

}  // namespace

std::string cuda_name(int version) {
  return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

bool can_compile_for(int arch) {
  static const std::vector<int> kArchitectures = architectures_of_nvrtc();
  return arch >= kOldestCompilableArch && std::ranges::binary_search(kArchitectures, arch);
}

std::optional<std::string> objection_to_arch(int arch) {
  if (can_compile_for(arch)) return std::nullopt;
  if (arch >= kOldestCompilableArch) {
    return fmt::format(
        "this build's {} does not know sm_{}; that takes a build with another version of CUDA",
        cuda_name(), arch);
  }
  std::string reason =
      fmt::format("this build cannot compile for sm_{}; with {} it starts at sm_{}", arch,
                  cuda_name(), kOldestCompilableArch);
  if (arch < 60) return reason;
  return fmt::format("{}. {}, which starts at sm_60", reason, kBuildWithCuda12);
}

}  // namespace spillway::gpu
