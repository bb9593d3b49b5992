#include "device/virtual/tools/card_limits.hpp"

#include "base/memory.hpp"
#include "device/inspect/occupancy.hpp"
#include "device/runtime/versions.hpp"

namespace spillway::vgpu {

KernelLimits limits_of(const gpu::Card& card, const gpu::KernelReport& kernel) {
  KernelLimits limits{kernel.registers,
                      kernel.shared_bytes,
                      kernel.stack_bytes,
                      kernel.attribute.threads.value_or(0),
                      {}};
  for (int threads = kLanes; threads <= card.threads_per_block; threads += kLanes)
    limits.blocks_per_sm.push_back(
        gpu::calculate_occupancy(card, {threads, kernel.registers, kernel.shared_bytes})
            .blocks_per_sm);
  return limits;
}

Job job_on(const gpu::Card& card, const RunOptions& options) {
  // The checks need ten times the memory of the data that a launch touches.
  return {card.name,
          card.arch,
          card.sm_count,
          card.threads_per_sm,
          gpu::calculate_occupancy(card, {kLanes, 16}).blocks_per_sm,
          card.registers_per_sm,
          card.shared_bytes_per_sm,
          card.shared_bytes_per_block,
          card.reserved_shared_bytes,
          static_cast<std::uint64_t>(available_host_bytes() / 3),
          std::string_view(gpu::kBlockSizeError) == "cudaErrorInvalidValue"
              ? cudaErrorInvalidValue
              : cudaErrorInvalidConfiguration,
          options,
          {}};
}

}  // namespace spillway::vgpu
