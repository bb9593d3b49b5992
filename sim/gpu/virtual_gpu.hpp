// A virtual GPU for the simulator.
#pragma once

#include <memory>
#include <stop_token>

#include "base/settings.hpp"
#include "device/virtual/backend/virtual_runtime.hpp"

namespace spillway::gpu {

// It uses as many cores as OpenMP does. Throws Error for an unknown card.
std::shared_ptr<vgpu::VirtualRuntime> make_virtual_gpu(const VirtualGpuSettings& settings,
                                                       const std::stop_token& stop = {});

}  // namespace spillway::gpu
