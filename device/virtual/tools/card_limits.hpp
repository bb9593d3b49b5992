// Describes a card, and the real compiler's report, to the virtual GPU.
#pragma once

#include "device/card.hpp"
#include "device/compile/ptxas_log.hpp"
#include "device/virtual/job.hpp"

namespace spillway::vgpu {

KernelLimits limits_of(const gpu::Card& card, const gpu::KernelReport& kernel);

// It has no kernels yet.
Job job_on(const gpu::Card& card, const RunOptions& options);

}  // namespace spillway::vgpu
