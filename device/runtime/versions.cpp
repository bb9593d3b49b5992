#include "device/runtime/versions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::gpu {

int driver_cuda_version() {
  const int version = runtime().driver_version();
  const char* assumed = std::getenv("SPILLWAY_ASSUME_DRIVER");
  if (assumed == nullptr || leading_int(assumed) == 0) return version;
  return std::min(version,
                  1000 * leading_int(assumed) + 10 * leading_int(text_after(assumed, ".")));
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

}  // namespace spillway::gpu
