#include "device/runtime/versions.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/text.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::gpu {
namespace {

constexpr const char* kBuildWithCuda12 = "'SPILLWAY_CUDA=12 ./run build' builds with CUDA 12.9";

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

int driver_cuda_version() {
  const int version = runtime().driver_version();
  const char* assumed = std::getenv("SPILLWAY_ASSUME_DRIVER");
  if (assumed == nullptr || leading_int(assumed) == 0) return version;
  return std::min(version,
                  1000 * leading_int(assumed) + 10 * leading_int(text_after(assumed, ".")));
}

bool can_compile_for(int arch) {
  static const std::vector<int> kArchitectures = architectures_of_nvrtc();
  return arch >= kOldestCompilableArch && std::ranges::binary_search(kArchitectures, arch);
}

std::optional<std::string> objection_to_driver(int driver_cuda) {
  if (driver_cuda == 0) return "no NVIDIA driver is installed";
  if (driver_cuda >= kOldestDriverCuda) return std::nullopt;
  std::string reason =
      fmt::format("the NVIDIA driver is for {}, and this build's {} needs driver {} or newer",
                  cuda_name(driver_cuda), cuda_name(), kOldestDriver);
  if (CUDART_VERSION < 13000) return reason;
  return fmt::format("{}. {}, which needs driver 535 or newer", reason, kBuildWithCuda12);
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
