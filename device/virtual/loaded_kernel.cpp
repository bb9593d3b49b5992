#include "device/virtual/loaded_kernel.hpp"

#include <algorithm>
#include <utility>

#include "base/rounding.hpp"

namespace spillway::vgpu {
namespace {

constexpr int kSharedBytesWithoutOptIn = 48 << 10;
constexpr int kInvalidValue = 1;            // cudaErrorInvalidValue
constexpr int kLaunchOutOfResources = 701;  // cudaErrorLaunchOutOfResources

bool is_shape_legal(const Extent& grid, const Extent& block) {
  const auto [x, y, z] = grid.size;
  return block.count() >= 1 && std::ranges::max(block.size) <= 1024 && block.count() <= 1024 &&
         block.size[2] <= 64 && grid.count() >= 1 && x <= 2147483647 && y <= 65535 && z <= 65535;
}

}  // namespace

LoadedKernel::LoadedKernel(const Function& code, KernelLimits reported)
    : function(&code),
      limits(std::move(reported)),
      most_dynamic_shared_bytes(kSharedBytesWithoutOptIn - limits.static_shared_bytes) {}

bool LoadedKernel::allow_dynamic_shared_bytes(const Job& job, int bytes) {
  if (bytes < 0 || bytes > job.shared_bytes_per_block - limits.static_shared_bytes) return false;
  most_dynamic_shared_bytes = bytes;
  return true;
}

int LoadedKernel::blocks_per_sm(const Job& job, std::uint64_t threads,
                                std::size_t dynamic_shared_bytes) const {
  const std::uint64_t warps = (threads + kLanes - 1) / kLanes;
  if (warps == 0 || warps > limits.blocks_per_sm.size() ||
      std::cmp_greater(dynamic_shared_bytes, most_dynamic_shared_bytes))
    return 0;
  const std::int64_t shared_bytes =
      round_up(limits.static_shared_bytes + static_cast<int>(dynamic_shared_bytes) +
                   job.reserved_shared_bytes,
               128);
  const int by_others = limits.blocks_per_sm[warps - 1];
  return shared_bytes == 0
             ? by_others
             : std::min(by_others, static_cast<int>(job.shared_bytes_per_sm / shared_bytes));
}

int LoadedKernel::refusal(const Job& job, const Extent& grid, const Extent& block,
                          std::size_t dynamic_shared_bytes) const {
  if (!is_shape_legal(grid, block)) return job.block_size_error;
  if (std::cmp_greater(dynamic_shared_bytes, most_dynamic_shared_bytes)) return kInvalidValue;
  if (limits.launch_bound > 0 && std::cmp_greater(block.count(), limits.launch_bound))
    return kInvalidValue;
  return blocks_per_sm(job, block.count(), dynamic_shared_bytes) > 0 ? 0 : kLaunchOutOfResources;
}

Launch LoadedKernel::launch(const Job& job, const Extent& grid, const Extent& block,
                            std::size_t dynamic_shared_bytes, void* const* arguments) const {
  return {grid,
          block,
          static_cast<std::uint32_t>(dynamic_shared_bytes),
          pack_arguments(*function, arguments),
          job.sm_count,
          blocks_per_sm(job, block.count(), dynamic_shared_bytes),
          job.options};
}

}  // namespace spillway::vgpu
