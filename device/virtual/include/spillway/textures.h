// Making CUDA arrays, copying to and from them, and reading textures in a kernel.
#pragma once

// The type of one channel: float for both float and float4.
template <class T>
__host__ __device__ decltype(T::x) __spillway_channel_of(int);
template <class T>
__host__ __device__ T __spillway_channel_of(long);
template <class T>
using __spillway_channel = decltype(__spillway_channel_of<T>(0));

inline cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = __spillway_channel<T>;
  static_assert(__is_arithmetic(Channel), "The virtual GPU has no textures of this type.");
  const int bits = 8 * sizeof(Channel), channels = sizeof(T) / sizeof(Channel);
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
          __is_floating_point(Channel) ? cudaChannelFormatKindFloat
          : __is_signed(Channel)       ? cudaChannelFormatKindSigned
                                       : cudaChannelFormatKindUnsigned};
}

inline cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                   size_t width, size_t height = 0, unsigned flags = 0) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}
inline cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t byte, size_t row, const void* from,
                                     size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy(to->at(byte, row), from, bytes, kind);
}
inline cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t byte, size_t row,
                                       size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy(to, from->at(byte, row), bytes, kind);
}
inline cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t byte, size_t row, const void* from,
                                       size_t pitch, size_t row_bytes, size_t rows,
                                       cudaMemcpyKind kind) {
  if (byte + row_bytes > to->pitch()) return cudaErrorInvalidValue;
  return cudaMemcpy2D(to->at(byte, row), to->pitch(), from, pitch, row_bytes, rows, kind);
}
inline cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from,
                                         size_t byte, size_t row, size_t row_bytes, size_t rows,
                                         cudaMemcpyKind kind) {
  if (byte + row_bytes > from->pitch()) return cudaErrorInvalidValue;
  return cudaMemcpy2D(to, pitch, from->at(byte, row), from->pitch(), row_bytes, rows, kind);
}

// A texture object over linear memory is the address of that memory.
template <class T>
SPILLWAY_BUILT_IN T tex1Dfetch(cudaTextureObject_t texture, int index) {
  unsigned long long bytes;
  asm("texture_bytes.u64 %0, %1;" : "=l"(bytes) : "l"(texture));
  const bool is_inside = static_cast<unsigned>(index) < bytes / sizeof(T);
  return is_inside ? reinterpret_cast<const T*>(texture)[index] : T{};
}

// The instruction gives 32 bits for each of four channels. Only the virtual GPU has it.
template <class T, int kDimensions>
SPILLWAY_BUILT_IN T __spillway_sample(cudaTextureObject_t texture, float x, float y, float z) {
  using Channel = __spillway_channel<T>;
  static_assert(__is_arithmetic(Channel), "The virtual GPU has no textures of this type.");
  unsigned words[4];
  asm("texture_sample.%8d {%0, %1, %2, %3}, %4, %5, %6, %7;"
      : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
      : "l"(texture), "f"(x), "f"(y), "f"(z), "n"(kDimensions));
  T texel;
#pragma unroll
  for (unsigned k = 0; k < sizeof(T) / sizeof(Channel); ++k)
    __builtin_memcpy(reinterpret_cast<Channel*>(&texel) + k, &words[k], sizeof(Channel));
  return texel;
}
template <class T>
SPILLWAY_BUILT_IN T tex1D(cudaTextureObject_t texture, float x) {
  return __spillway_sample<T, 1>(texture, x, 0, 0);
}
template <class T>
SPILLWAY_BUILT_IN T tex2D(cudaTextureObject_t texture, float x, float y) {
  return __spillway_sample<T, 2>(texture, x, y, 0);
}
template <class T>
SPILLWAY_BUILT_IN T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  return __spillway_sample<T, 3>(texture, x, y, z);
}
