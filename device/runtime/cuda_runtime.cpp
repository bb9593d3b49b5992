// The Runtime of a real card. Each function is one call to CUDA's runtime.
#include "device/runtime/cuda_runtime.hpp"

#include <bit>

#include "device/compile/program.hpp"
#include "device/runtime/precompiled.hpp"

namespace spillway::gpu {
namespace {

class CudaRuntime final : public Runtime {
 public:
  const DeviceSearch& find_device() override {
    static const DeviceSearch kResult = search_cuda_device();
    return kResult;
  }
  int driver_version() override {
    int version = 0;
    (void)cudaDriverGetVersion(&version);
    return version;
  }
  cudaError_t take_last_error() override { return cudaGetLastError(); }
  cudaError_t wait_for_device() override { return cudaDeviceSynchronize(); }

  cudaError_t memory_info(std::size_t* free, std::size_t* total) override {
    return cudaMemGetInfo(free, total);
  }
  cudaError_t allocate(void** memory, std::size_t bytes, Place place) override {
    return place == Place::kDevice ? cudaMalloc(memory, bytes)
                                   : cudaHostAlloc(memory, bytes, cudaHostAllocMapped);
  }
  cudaError_t release(void* memory, Place place) override {
    return place == Place::kDevice ? cudaFree(memory) : cudaFreeHost(memory);
  }
  cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) override {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
  }
  cudaError_t set_to_zero(void* memory, std::size_t bytes, cudaStream_t stream) override {
    return cudaMemsetAsync(memory, 0, bytes, stream);
  }
  cudaError_t create_texture(cudaTextureObject_t* texture, void* float4s,
                             std::size_t bytes) override {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = float4s;
    resource.res.linear.desc = {32, 32, 32, 32, cudaChannelFormatKindFloat};
    resource.res.linear.sizeInBytes = bytes;
    const cudaTextureDesc reading{};
    return cudaCreateTextureObject(texture, &resource, &reading, nullptr);
  }
  cudaError_t destroy_texture(cudaTextureObject_t texture) override {
    return cudaDestroyTextureObject(texture);
  }

  cudaError_t create_stream(cudaStream_t* stream) override {
    return cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  }
  cudaError_t destroy_stream(cudaStream_t stream) override { return cudaStreamDestroy(stream); }
  cudaError_t wait_for_stream(cudaStream_t stream) override {
    return cudaStreamSynchronize(stream);
  }
  cudaError_t create_event(cudaEvent_t* event) override { return cudaEventCreate(event); }
  cudaError_t destroy_event(cudaEvent_t event) override { return cudaEventDestroy(event); }
  cudaError_t record_event(cudaEvent_t event, cudaStream_t stream) override {
    return cudaEventRecord(event, stream);
  }
  cudaError_t wait_for_event(cudaEvent_t event) override { return cudaEventSynchronize(event); }
  cudaError_t elapsed_ms(float* ms, cudaEvent_t start, cudaEvent_t end) override {
    return cudaEventElapsedTime(ms, start, end);
  }

  cudaError_t load_program(cudaLibrary_t* library, const Program& program) override {
    return cudaLibraryLoadData(library, program.cubin.data(), nullptr, nullptr, 0, nullptr, nullptr,
                               0);
  }
  cudaError_t load_code(cudaLibrary_t* library, const std::string& code,
                        int max_registers) override {
    // CUDA takes the option's number in the place of a pointer.
    cudaJitOption option = cudaJitMaxRegisters;
    auto* value = std::bit_cast<void*>(static_cast<std::uintptr_t>(max_registers));
    return cudaLibraryLoadData(library, code.c_str(), &option, &value, 1, nullptr, nullptr, 0);
  }
  cudaError_t unload(cudaLibrary_t library) override { return cudaLibraryUnload(library); }

  cudaError_t find_kernel(cudaKernel_t* kernel, cudaLibrary_t library,
                          const std::string& symbol) override {
    return cudaLibraryGetKernel(kernel, library, symbol.c_str());
  }
  // The driver loads a kernel at its first use, and a question about the kernel counts as a use.
  cudaError_t load_kernel(const void* kernel) override {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, kernel);
  }
  cudaError_t allow_dynamic_shared_bytes(const void* kernel, int bytes) override {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  }
  cudaError_t blocks_per_sm(int* blocks, const void* kernel, int threads,
                            std::size_t shared_bytes) override {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
  }
  cudaError_t launch(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                     std::size_t shared_bytes, cudaStream_t stream) override {
    return cudaLaunchKernel(kernel, blocks, threads, arguments, shared_bytes, stream);
  }

  cudaError_t inclusive_scan(void* workspace, std::size_t& workspace_bytes, int* values,
                             std::int64_t count, cudaStream_t stream) override {
    return running_total(workspace, workspace_bytes, values, count, stream);
  }
  cudaError_t measure_timer_tick(unsigned long long* nanoseconds, cudaStream_t stream) override {
    return gpu::measure_timer_tick(nanoseconds, stream);
  }

  Graphs* graphs() override { return &cuda_graphs(); }
  std::unique_ptr<SharedGlBuffer> share_gl_buffer(unsigned buffer) override {
    return register_gl_buffer(buffer);
  }
};

}  // namespace

Runtime& cuda_runtime() {
  static CudaRuntime instance;
  return instance;
}

}  // namespace spillway::gpu
