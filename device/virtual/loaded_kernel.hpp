// A kernel that is ready to launch, and the rules by which the chosen card would refuse a launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/virtual/job.hpp"

namespace spillway::vgpu {

struct LoadedKernel {
  LoadedKernel(const Function& code, KernelLimits reported);

  const Function* function;
  KernelLimits limits;
  int most_dynamic_shared_bytes;

  // False, with no change, if the card does not allow so many.
  [[nodiscard]] bool allow_dynamic_shared_bytes(const Job& job, int bytes);
  // Zero if a block does not fit.
  [[nodiscard]] int blocks_per_sm(const Job& job, std::uint64_t threads,
                                  std::size_t dynamic_shared_bytes) const;
  // The cudaError_t with which the card refuses the launch, or zero.
  [[nodiscard]] int refusal(const Job& job, const Extent& grid, const Extent& block,
                            std::size_t dynamic_shared_bytes) const;
  // `arguments` has the address of each one, as for cudaLaunchKernel.
  [[nodiscard]] Launch launch(const Job& job, const Extent& grid, const Extent& block,
                              std::size_t dynamic_shared_bytes, void* const* arguments) const;
};

}  // namespace spillway::vgpu
