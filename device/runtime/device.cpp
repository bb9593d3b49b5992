#include "device/runtime/device.hpp"

#include <cuda_runtime_api.h>

#include <cctype>
#include <fstream>

#include "device/runtime/handles.hpp"
#include "device/runtime/versions.hpp"

namespace spillway::gpu {
namespace {

std::string driver_version() {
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

DeviceSearch search() {
  int count = 0;
  cudaDeviceProp properties{};
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, 0);
  if (const auto objection = objection_to_driver(driver_cuda_version()))
    return absent(*objection, error);
  if (error != cudaSuccess) return absent(cudaGetErrorString(error), error);

  const auto attribute = [](cudaDeviceAttr which) {
    int value = 0;
    (void)cudaDeviceGetAttribute(&value, which, 0);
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
      Device{card, driver_version(), properties.totalGlobalMem,
             1e3 * attribute(cudaDevAttrClockRate), attribute(cudaDevAttrMaxTexture1DLinearWidth),
             attribute(cudaDevAttrKernelExecTimeout) != 0},
      {}};
}

}  // namespace

const DeviceSearch& find_device() {
  static const DeviceSearch kResult = search();
  return kResult;
}

const Device& require_device() {
  const DeviceSearch& found = find_device();
  if (!found.device) throw Error(found.absence);
  return *found.device;
}

bool context_is_lost() { return find_device().device && cudaDeviceSynchronize() != cudaSuccess; }

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "report its free memory");
  return free;
}

const Card& default_card() {
  const DeviceSearch& found = find_device();
  return found.device ? found.device->card : card_named("sm_90");
}

const Card& chosen_card(std::string_view arch) {
  return arch.empty() || arch == default_card().arch_name() ? default_card() : card_named(arch);
}

}  // namespace spillway::gpu
