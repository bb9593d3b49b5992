#include "device/runtime/handles.hpp"

#include "base/memory.hpp"
#include "device/runtime/guard.hpp"

namespace spillway::gpu {

Failure cuda_failure(cudaError_t error, std::string_view doing) {
  (void)
      cudaGetLastError();  // or the next call that checks would find this error and take the blame
  return {Cause::kGpuRefused,
          fmt::format("CUDA failed to {}: {} ({}).", doing, cudaGetErrorName(error),
                      cudaGetErrorString(error)),
          cudaGetErrorName(error)};
}

void check(cudaError_t error, std::string_view doing) {
  if (error != cudaSuccess) throw Error(cuda_failure(error, doing));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "create an event");
  return Event(event);
}

Buffer::Buffer(std::size_t bytes, Place place) : bytes_(bytes) {
  void* memory = nullptr;
  const bool on_device = place == Place::kDevice;
  const cudaError_t error =
      on_device ? cudaMalloc(&memory, bytes) : cudaHostAlloc(&memory, bytes, cudaHostAllocMapped);
  if (error != cudaSuccess) {
    Failure failure = cuda_failure(
        error, fmt::format("allocate {} of {} memory", format_bytes(static_cast<double>(bytes)),
                           on_device ? "GPU" : "pinned host"));
    if (error == cudaErrorMemoryAllocation) {
      failure.cause = Cause::kBadInput;
      failure.message +=
          " Use fewer particles, or --neighbors grid, which needs far less than lists.";
    }
    throw Error(failure);
  }
  memory_ = {memory, Release{place}};
  if (Guard* guard = Guard::of_this_thread()) guard->allow(memory, bytes);
}

void Buffer::Release::operator()(void* memory) const {
  if (Guard* guard = Guard::of_this_thread()) guard->forget(memory);
  (void)(place == Place::kDevice ? cudaFree(memory) : cudaFreeHost(memory));
}

void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
  check(cudaStreamSynchronize(stream), "finish a copy");
}

Texture::Texture(const Buffer& float4s) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = float4s.as<void>();
  resource.res.linear.desc = {32, 32, 32, 32, cudaChannelFormatKindFloat};
  resource.res.linear.sizeInBytes = float4s.bytes();
  const cudaTextureDesc reading{};
  check(cudaCreateTextureObject(&object_, &resource, &reading, nullptr), "create a texture object");
}

}  // namespace spillway::gpu
