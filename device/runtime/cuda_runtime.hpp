// The Runtime of a real card, and its parts. Code outside this folder calls runtime() instead.
#pragma once

#include <memory>

#include "device/runtime/runtime.hpp"

namespace spillway::gpu {

Runtime& cuda_runtime();

// Asks the driver for this thread's device.
DeviceSearch search_cuda_device();

Graphs& cuda_graphs();

// Null if CUDA cannot use the buffer, as when another GPU draws the window.
std::unique_ptr<SharedGlBuffer> register_gl_buffer(unsigned buffer);

}  // namespace spillway::gpu
