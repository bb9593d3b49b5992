// The types that describe CUDA arrays and textures.
#pragma once

#include "runtime_types.h"

// NOLINTBEGIN: these names and forms are CUDA's
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat
};
struct cudaChannelFormatDesc {
  int x, y, z, w;  // the bits of each channel
  cudaChannelFormatKind f;
};

// A card keeps an array in an order of its own. Here the rows lie one after another.
struct cudaArray {
  char* data;
  cudaChannelFormatDesc format;
  cudaExtent size;  // in elements, and at least 1 in each direction

  std::size_t element_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::size_t pitch() const { return size.width * element_bytes(); }
  char* at(std::size_t byte, std::size_t row) const { return data + row * pitch() + byte; }
};
using cudaArray_t = cudaArray*;
using cudaArray_const_t = const cudaArray*;
constexpr unsigned cudaArrayDefault = 0;

enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeLinear = 2,
  cudaResourceTypePitch2D
};
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      std::size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      std::size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords;
};
// NOLINTEND
