// Checks every memory access of the GPU solvers that this thread makes while an AddressCheck
// exists. It must outlive those solvers.
#pragma once

#include "device/runtime/device.hpp"
#include "device/runtime/guard.hpp"

namespace spillway::gpu {

class AddressCheck {
 public:
  // Whether a fault that the checks missed has made the GPU useless to this process.
  [[nodiscard]] static bool gpu_has_crashed() { return context_is_lost(); }

  // The first access outside an array. After a crash, the record of it cannot be read.
  [[nodiscard]] Status violation() const {
    return gpu_has_crashed() ? Status() : guard_.violation();
  }

 private:
  // Comes first, because its Error explains a missing GPU better than the Guard's would.
  [[maybe_unused]] const Device* device_ = &require_device();
  Guard guard_;
};

}  // namespace spillway::gpu
