// What a program can ask about the virtual GPU. A member or an attribute that is missing here is
// refused by its name.
#pragma once

#include "runtime_types.h"

// NOLINTBEGIN: these names and forms are CUDA's
enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxBlockDimX,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrTotalConstantMemory,
  cudaDevAttrWarpSize,
  cudaDevAttrMaxPitch,
  cudaDevAttrMaxRegistersPerBlock,
  cudaDevAttrClockRate,
  cudaDevAttrTextureAlignment,
  cudaDevAttrGpuOverlap,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrKernelExecTimeout,
  cudaDevAttrIntegrated,
  cudaDevAttrCanMapHostMemory,
  cudaDevAttrComputeMode,
  cudaDevAttrConcurrentKernels = 31,
  cudaDevAttrEccEnabled,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrAsyncEngineCount,
  cudaDevAttrUnifiedAddressing,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrStreamPrioritiesSupported = 78,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrMaxRegistersPerMultiprocessor,
  cudaDevAttrManagedMemory,
  cudaDevAttrPageableMemoryAccess = 88,
  cudaDevAttrConcurrentManagedAccess,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrMaxBlocksPerMultiprocessor = 106,
  cudaDevAttrReservedSharedMemoryPerBlock = 111,
};

extern "C" __attribute__((visibility("default"))) cudaError_t
cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

struct cudaDeviceProp {
  // The limits of the chosen card.
  char name[256];
  int major, minor;
  int multiProcessorCount;
  int warpSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int regsPerBlock, regsPerMultiprocessor;
  std::size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      reservedSharedMemPerBlock;
  std::size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment;
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
      maxTexture2DLayered[3];

  // What the virtual GPU can do.
  int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess;
  int concurrentKernels, deviceOverlap, asyncEngineCount, cooperativeLaunch,
      streamPrioritiesSupported;
  int integrated, ECCEnabled, pageableMemoryAccess, kernelExecTimeoutEnabled, computeMode,
      isMultiGpuBoard, tccDriver, pciDomainID, pciBusID, pciDeviceID;

  // These four describe the virtual clock, and no card. Reading one is a call, so that `exec` can
  // warn about it.
#ifdef __CUDA__
#define SPILLWAY_VIRTUAL_FIGURE(member, attribute)              \
  __declspec(property(get = read_##member)) int member;         \
  int read_##member() const {                                   \
    int value = 0;                                              \
    return cudaDeviceGetAttribute(&value, attribute, 0), value; \
  }
  SPILLWAY_VIRTUAL_FIGURE(clockRate, cudaDevAttrClockRate)
  SPILLWAY_VIRTUAL_FIGURE(memoryClockRate, cudaDevAttrMemoryClockRate)
  SPILLWAY_VIRTUAL_FIGURE(memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth)
  SPILLWAY_VIRTUAL_FIGURE(l2CacheSize, cudaDevAttrL2CacheSize)
#undef SPILLWAY_VIRTUAL_FIGURE
#endif
};
// NOLINTEND
