// The runtime's functions that describe the device.
#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

cudaDeviceProp properties_of(const Job& job) {
  cudaDeviceProp p{};
  ("Virtual " + job.card).copy(p.name, sizeof p.name - 1);
  p.major = job.arch / 10;
  p.minor = job.arch % 10;
  p.multiProcessorCount = job.sm_count;
  p.warpSize = kLanes;
  p.maxThreadsPerBlock = 1024;
  p.maxThreadsPerMultiProcessor = job.threads_per_sm;
  p.maxBlocksPerMultiProcessor = job.blocks_per_sm;
  std::ranges::copy(std::array{1024, 1024, 64}, p.maxThreadsDim);
  std::ranges::copy(std::array{2147483647, 65535, 65535}, p.maxGridSize);
  p.regsPerBlock = p.regsPerMultiprocessor = job.registers_per_sm;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerBlockOptin = job.shared_bytes_per_block;
  p.sharedMemPerMultiprocessor = job.shared_bytes_per_sm;
  p.reservedSharedMemPerBlock = job.reserved_shared_bytes;
  p.totalGlobalMem = job.memory_bytes;
  p.totalConstMem = 64 << 10;
  p.memPitch = 2147483647;
  p.textureAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  std::ranges::copy(std::array{131072, 65536}, p.maxTexture2D);
  std::ranges::fill(p.maxTexture3D, 16384);
  std::ranges::copy(std::array{32768, 2048}, p.maxTexture1DLayered);
  std::ranges::copy(std::array{32768, 32768, 2048}, p.maxTexture2DLayered);
  p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = 1;
  p.concurrentKernels = p.deviceOverlap = p.asyncEngineCount = p.cooperativeLaunch = 1;
  p.streamPrioritiesSupported = 1;
  return p;
}

using Attributes = std::map<cudaDeviceAttr, std::int64_t>;

Attributes attributes_of(const cudaDeviceProp& p) {
  return {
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
      {cudaDevAttrMaxPitch, p.memPitch},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrTextureAlignment, p.textureAlignment},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrKernelExecTimeout, p.kernelExecTimeoutEnabled},
      {cudaDevAttrIntegrated, p.integrated},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrComputeMode, p.computeMode},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrEccEnabled, p.ECCEnabled},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrPageableMemoryAccess, p.pageableMemoryAccess},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock},
  };
}

// One cycle of the virtual clock is one nanosecond, in which a copy moves 32 bytes. The rates are
// in kHz, and programs take the memory to move data twice in each of its cycles. There is no cache.
Attributes virtual_figures() {
  return {{cudaDevAttrClockRate, 1000000},
          {cudaDevAttrMemoryClockRate, 500000},
          {cudaDevAttrGlobalMemoryBusWidth, 256},
          {cudaDevAttrL2CacheSize, 0}};
}

}  // namespace
}  // namespace spillway::vgpu

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = spillway::vgpu::properties_of(spillway::vgpu::program().job);
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return spillway::vgpu::runtime_call([&](spillway::vgpu::ProgramState& state) {
    auto values = spillway::vgpu::virtual_figures();
    if (values.contains(attribute)) state.write_event({.reads_time = true});
    values.merge(spillway::vgpu::attributes_of(spillway::vgpu::properties_of(state.job)));
    if (!values.contains(attribute)) return cudaErrorInvalidValue;
    *value = static_cast<int>(values.at(attribute));
    return cudaSetDevice(device);
  });
}
