// CUDA's interoperation with OpenGL: a kernel writes into a vertex buffer, with no copy.
#include <cuda_gl_interop.h>

#include "device/runtime/cuda_runtime.hpp"
#include "device/runtime/handles.hpp"

namespace spillway::gpu {
namespace {

class CudaGlBuffer final : public SharedGlBuffer {
 public:
  explicit CudaGlBuffer(cudaGraphicsResource_t resource) : resource_(resource) {}

  bool write(const std::function<void(void*)>& fill) override {
    cudaGraphicsResource_t resource = resource_.get();
    if (cudaGraphicsMapResources(1, &resource) != cudaSuccess) return false;
    const Owned<cudaGraphicsResource_t, unmap> mapping(resource);

    void* memory = nullptr;
    std::size_t bytes = 0;
    if (cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource) != cudaSuccess)
      return false;
    // The mapping is ordered on the default stream, and our own streams do not wait for that one.
    if (cudaStreamSynchronize(nullptr) != cudaSuccess) return false;
    fill(memory);
    return true;
  }

 private:
  static cudaError_t unmap(cudaGraphicsResource_t resource) {
    return cudaGraphicsUnmapResources(1, &resource);
  }

  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace

std::unique_ptr<SharedGlBuffer> register_gl_buffer(unsigned buffer) {
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t error =
      cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard);
  if (error != cudaSuccess) return nullptr;
  return std::make_unique<CudaGlBuffer>(resource);
}

}  // namespace spillway::gpu
