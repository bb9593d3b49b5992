// Finds the real card and describes it, or explains why there is none to use.
#include <cctype>
#include <fstream>

#include "device/runtime/cuda_runtime.hpp"
#include "device/runtime/versions.hpp"

namespace spillway::gpu {
namespace {

std::string driver_description() {
  std::string cuda_text = cuda_name(driver_cuda_version());
  std::ifstream file("/proc/driver/nvidia/version");
  for (std::string word; file >> word;) {
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 &&
        word.find('.') != std::string::npos) {
      return fmt::format("{} ({})", word, cuda_text);
    }
  }
  return cuda_text;
}

DeviceSearch absent(const std::string& reason, cudaError_t error = cudaSuccess) {
  return {std::nullopt,
          {Cause::kNoGpu, fmt::format("No usable GPU: {}. --backend cpu runs without one.", reason),
           error == cudaSuccess ? "" : cudaGetErrorName(error)},
          reason};
}

}  // namespace

// If this fails, search_cuda_device() finds the reason.
void choose_card(int number) {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 1) (void)cudaSetDevice(number % count);
}

DeviceSearch search_cuda_device() {
  int count = 0;
  int number = 0;
  cudaDeviceProp properties{};
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) error = cudaGetDevice(&number);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, number);
  if (const auto objection = objection_to_driver(driver_cuda_version()))
    return absent(*objection, error);
  if (error != cudaSuccess) return absent(cudaGetErrorString(error), error);

  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    (void)cudaDeviceGetAttribute(&value, which, number);
    return value;
  };
  const Card card{.arch = 10 * properties.major + properties.minor,
                  .name = properties.name,
                  .sm_count = properties.multiProcessorCount,
                  .threads_per_sm = properties.maxThreadsPerMultiProcessor,
                  .shared_bytes_per_sm = static_cast<int>(properties.sharedMemPerMultiprocessor),
                  .shared_bytes_per_block = static_cast<int>(properties.sharedMemPerBlockOptin),
                  .reserved_shared_bytes = static_cast<int>(properties.reservedSharedMemPerBlock),
                  .registers_per_sm = properties.regsPerMultiprocessor,
                  .threads_per_block = properties.maxThreadsPerBlock};
  if (const auto objection = objection_to_arch(card.arch))
    return absent(fmt::format("the card is a {}, and {}", card.name, *objection));
  return {
      Device{card, driver_description(), properties.totalGlobalMem,
             1e3 * attribute(cudaDevAttrClockRate), attribute(cudaDevAttrMaxTexture1DLinearWidth),
             attribute(cudaDevAttrKernelExecTimeout) != 0, false, number},
      {}};
}

}  // namespace spillway::gpu
