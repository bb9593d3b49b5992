// The Runtime of the virtual GPU, on which the simulator runs as it does on a card.
//
// Queued work runs when the host waits for it, in the thread that waits. A finding makes that wait
// fail, and take_kernel_failure() then describes it.
#pragma once

#include <bit>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "device/runtime/runtime.hpp"
#include "device/virtual/backend/kernel_counts.hpp"
#include "device/virtual/loaded_kernel.hpp"

namespace spillway::vgpu {

// One warp of one kernel, followed through that kernel's latest launch.
struct Watch {
  std::string kernel;
  WarpChoice choice;
  std::string array;  // by the name that name_memory() gave it

  WarpTrace trace = {};
  std::vector<std::byte> array_before = {};  // as it was when the launch began
};

class VirtualRuntime final : public gpu::Runtime {
 public:
  // After a request to `stop`, each wait fails.
  VirtualRuntime(const gpu::Card& card, const RunOptions& options, std::stop_token stop = {});
  VirtualRuntime(const VirtualRuntime&) = delete;
  VirtualRuntime& operator=(const VirtualRuntime&) = delete;
  ~VirtualRuntime() = default;

  // Since the last call, in the order of each kernel's first launch.
  [[nodiscard]] std::vector<KernelCounts> take_counts();
  // Launches fill in `watch` until this is called with null.
  void watch(Watch* watch);

  const gpu::DeviceSearch& find_device() override { return device_; }
  int driver_version() override { return CUDART_VERSION; }
  cudaError_t take_last_error() override;
  cudaError_t wait_for_device() override;
  Status take_kernel_failure() override;

  // In virtual_runtime_memory.cpp.
  cudaError_t memory_info(std::size_t* free, std::size_t* total) override;
  cudaError_t allocate(void** memory, std::size_t bytes, gpu::Place place) override;
  cudaError_t release(void* memory, gpu::Place place) override;
  void name_memory(const void* memory, std::string_view name) override;
  cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) override;
  cudaError_t set_to_zero(void* memory, std::size_t bytes, cudaStream_t stream) override;
  cudaError_t create_texture(cudaTextureObject_t* texture, void* float4s,
                             std::size_t bytes) override;
  cudaError_t destroy_texture(cudaTextureObject_t texture) override;
  // The host does the scan, so it is not counted.
  cudaError_t inclusive_scan(void* workspace, std::size_t& workspace_bytes, int* values,
                             std::int64_t count, cudaStream_t stream) override;

  cudaError_t create_stream(cudaStream_t* stream) override;
  cudaError_t destroy_stream(cudaStream_t stream) override;
  cudaError_t wait_for_stream(cudaStream_t stream) override;
  cudaError_t create_event(cudaEvent_t* event) override;
  cudaError_t destroy_event(cudaEvent_t event) override;
  cudaError_t record_event(cudaEvent_t event, cudaStream_t stream) override;
  cudaError_t wait_for_event(cudaEvent_t event) override;
  // The virtual GPU gives no times, so this is always zero.
  cudaError_t elapsed_ms(float* ms, cudaEvent_t start, cudaEvent_t end) override;
  cudaError_t measure_timer_tick(unsigned long long* nanoseconds, cudaStream_t stream) override;

  // In virtual_runtime_kernels.cpp. load_program() throws Error if clang cannot build the program.
  cudaError_t load_program(cudaLibrary_t* library, const gpu::Program& program) override;
  // Always refused: such code comes from NVIDIA's compilers.
  cudaError_t load_code(cudaLibrary_t* library, const std::string& code,
                        int max_registers) override;
  cudaError_t unload(cudaLibrary_t library) override;
  cudaError_t find_kernel(cudaKernel_t* kernel, cudaLibrary_t library,
                          const std::string& symbol) override;
  cudaError_t load_kernel(const void* /*kernel*/) override { return cudaSuccess; }
  cudaError_t allow_dynamic_shared_bytes(const void* kernel, int bytes) override;
  cudaError_t blocks_per_sm(int* blocks, const void* kernel, int threads,
                            std::size_t shared_bytes) override;
  cudaError_t launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                     std::size_t shared_bytes, cudaStream_t stream) override;

 private:
  struct Kernel {
    const Code* code;
    LoadedKernel loaded;
    std::string name;
  };
  struct Library {
    Code code;
    std::map<std::string, Kernel> kernels = {};  // by symbol
  };
  // A piece of work returns the error that the wait for it gives.
  using Queue = std::deque<std::function<cudaError_t()>>;

  // Runs the body of a runtime function, unless a kernel has faulted, and keeps its error.
  cudaError_t call(const std::function<cudaError_t()>& body);
  cudaError_t enqueue(cudaStream_t stream, std::function<cudaError_t()> work);
  static cudaError_t run_queue(Queue& queue);
  cudaError_t run_all_queues();
  cudaError_t run_launch(const Kernel& kernel, Launch launch);
  void count(const Kernel& kernel, const Launch& launch, const LaunchResult& result);
  // Null unless all of these bytes are in one array.
  [[nodiscard]] Region* region_holding(const void* memory, std::size_t bytes) const;
  // Handles are numbers that are never used twice.
  template <class Handle>
  Handle new_handle() {
    return std::bit_cast<Handle>(++handle_count_);
  }

  gpu::DeviceSearch device_;
  Job job_;
  std::stop_token stop_;

  std::recursive_mutex mutex_;  // for all that follows
  AddressSpace memory_;
  std::size_t allocated_bytes_ = 0;
  std::map<const void*, std::vector<std::byte>> pinned_;
  std::map<std::string, const Region*, std::less<>> named_;
  std::uintptr_t handle_count_ = 0;
  std::map<cudaStream_t, Queue> streams_ = {{nullptr, {}}};
  std::map<cudaEvent_t, cudaStream_t> events_;  // where each was recorded last
  std::map<cudaLibrary_t, Library> libraries_;
  std::map<const void*, Kernel*> kernels_;

  cudaError_t last_error_ = cudaSuccess;    // one for all threads, unlike CUDA's
  cudaError_t sticky_error_ = cudaSuccess;  // of a kernel that faulted
  Status kernel_failure_;
  std::vector<KernelCounts> counts_;
  Watch* watch_ = nullptr;
};

}  // namespace spillway::vgpu
