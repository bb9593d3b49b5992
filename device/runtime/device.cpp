#include "device/runtime/device.hpp"

#include "device/runtime/handles.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::gpu {

const DeviceSearch& find_device() { return runtime().find_device(); }

const Device& require_device() {
  const DeviceSearch& found = find_device();
  if (!found.device) throw Error(found.absence);
  return *found.device;
}

bool context_is_lost() {
  return find_device().device && runtime().wait_for_device() != cudaSuccess;
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(runtime().memory_info(&free, &total), "report its free memory");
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
