// The runtime's functions for errors and for the device's description.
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

cudaDeviceProp properties_of(const spillway::vgpu::Job& job) {
  cudaDeviceProp properties{
      .name = {},
      .major = job.arch / 10,
      .minor = job.arch % 10,
      .multiProcessorCount = job.sm_count,
      .warpSize = 32,
      .maxThreadsPerBlock = 1024,
      .maxThreadsPerMultiProcessor = job.threads_per_sm,
      .maxBlocksPerMultiProcessor = job.blocks_per_sm,
      .maxThreadsDim = {1024, 1024, 64},
      .maxGridSize = {2147483647, 65535, 65535},
      .regsPerBlock = job.registers_per_sm,
      .regsPerMultiprocessor = job.registers_per_sm,
      .sharedMemPerBlock = 48 << 10,
      .sharedMemPerBlockOptin = static_cast<size_t>(job.shared_bytes_per_block),
      .sharedMemPerMultiprocessor = static_cast<size_t>(job.shared_bytes_per_sm),
      .reservedSharedMemPerBlock = static_cast<size_t>(job.reserved_shared_bytes),
      .totalGlobalMem = job.memory_bytes,
      .totalConstMem = 64 << 10,
      .memPitch = 2147483647,
      .textureAlignment = 512,
      .canMapHostMemory = 1,
      .unifiedAddressing = 1,
      .managedMemory = 1,
      .concurrentManagedAccess = 1,
      .concurrentKernels = 1,
      .asyncEngineCount = 1,
      .integrated = 0,
      .ECCEnabled = 0};
  ("Virtual " + job.card).copy(properties.name, sizeof properties.name - 1);
  return properties;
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

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = properties_of(program().job);
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp p = properties_of(program().job);
  const std::map<cudaDeviceAttr, std::int64_t> values = {
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, p.totalConstMem},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrComputeMode, cudaComputeModeDefault},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor}};
  return runtime_call([&](ProgramState&) {
    if (!values.contains(attribute)) return cudaErrorInvalidValue;
    *value = static_cast<int>(values.at(attribute));
    return cudaSetDevice(device);
  });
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
