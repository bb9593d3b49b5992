// The runtime's functions for errors, and for the device as a whole.
#include <algorithm>

#include "device/virtual/cudart/program_state.hpp"

using spillway::vgpu::last_error;
using spillway::vgpu::program;
using spillway::vgpu::ProgramState;
using spillway::vgpu::runtime_call;

namespace {

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* description;
};

#define SPILLWAY_ROW(name, value, text) ErrorText{name, #name, text},
constexpr std::array kErrorTexts = {SPILLWAY_ERRORS(SPILLWAY_ROW)};
#undef SPILLWAY_ROW

const ErrorText& text_of(cudaError_t error) {
  const auto* found = std::ranges::find(kErrorTexts, error, &ErrorText::error);
  return found != kErrorTexts.end() ? *found : kErrorTexts.back();
}

}  // namespace

cudaError_t cudaPeekAtLastError() {
  return program().sticky_error != cudaSuccess ? program().sticky_error : last_error();
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }

size_t spillway_bus_bytes() {
  const std::scoped_lock lock(program().mutex);
  return program().bus_bytes;
}

int spillway_finding_count() {
  const std::scoped_lock lock(program().mutex);
  return program().finding_count;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return runtime_call(
      [&](ProgramState&) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; });
}

cudaError_t cudaDeviceSynchronize() {
  return runtime_call([](ProgramState& state) { return state.finish(state.queue.wait_for_all()); });
}

// The memory stays allocated.
cudaError_t cudaDeviceReset() {
  (void)cudaDeviceSynchronize();
  program().sticky_error = last_error() = cudaSuccess;
  return cudaSuccess;
}
