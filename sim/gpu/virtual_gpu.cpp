#include "sim/gpu/virtual_gpu.hpp"

#include "sim/threads.hpp"

namespace spillway::gpu {

std::shared_ptr<vgpu::VirtualRuntime> make_virtual_gpu(const VirtualGpuSettings& settings,
                                                       const std::stop_token& stop) {
  return std::make_shared<vgpu::VirtualRuntime>(
      chosen_card(settings.arch),
      vgpu::RunOptions{settings.checks, settings.seed, cpu::thread_count()}, stop);
}

}  // namespace spillway::gpu
