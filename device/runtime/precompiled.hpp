// The device code that nvcc compiles ahead of time, because it needs the toolkit's headers. These
// functions only queue work. They run on the real card; runtime() offers them on any device.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace spillway::gpu {

// CUB's inclusive sum, in place. With no workspace it only sets `workspace_bytes`.
cudaError_t running_total(void* workspace, std::size_t& workspace_bytes, int* values,
                          std::int64_t count, cudaStream_t stream);

// Writes the smallest step of %globaltimer to device memory.
cudaError_t measure_timer_tick(unsigned long long* nanoseconds, cudaStream_t stream);

}  // namespace spillway::gpu
