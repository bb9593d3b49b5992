// A Runtime that records its calls and runs no kernel. Its device memory is host memory.
#pragma once

#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "device/runtime/runtime.hpp"

namespace spillway::test {

class FakeRuntime : public gpu::Runtime {
 public:
  using Calls = std::vector<std::string>;

  static constexpr std::size_t kMemoryBytes = std::size_t{1} << 30;

  FakeRuntime() = default;
  FakeRuntime(const FakeRuntime&) = delete;
  FakeRuntime& operator=(const FakeRuntime&) = delete;
  virtual ~FakeRuntime() = default;

  // The calls since the last time that this was asked.
  Calls take_calls() { return std::exchange(calls_, {}); }

  // The call that is recorded as `call` returns `error` from now on.
  void refuse(std::string call, cudaError_t error) { refusal_ = {std::move(call), error}; }

  int live_handles = 0;  // created and not yet destroyed

  const gpu::DeviceSearch& find_device() override { return search_; }
  int driver_version() override { return CUDART_VERSION; }
  cudaError_t take_last_error() override { return std::exchange(last_error_, cudaSuccess); }
  cudaError_t wait_for_device() override { return note("wait_for_device"); }

  cudaError_t memory_info(std::size_t* free, std::size_t* total) override {
    *free = *total = kMemoryBytes;
    return note("memory_info");
  }
  cudaError_t allocate(void** memory, std::size_t bytes, gpu::Place place) override {
    const cudaError_t error = note(fmt::format("allocate {} {}", bytes, name_of(place)));
    if (error != cudaSuccess) return error;
    *memory = std::aligned_alloc(kAlignment, (bytes / kAlignment + 1) * kAlignment);
    std::memset(*memory, 0, bytes);
    ++live_handles;
    return cudaSuccess;
  }
  cudaError_t release(void* memory, gpu::Place place) override {
    std::free(memory);
    return destroy(fmt::format("release {}", name_of(place)));
  }
  cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaStream_t) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
    return note(fmt::format("copy {}", bytes));
  }
  cudaError_t set_to_zero(void* memory, std::size_t bytes, cudaStream_t) override {
    std::memset(memory, 0, bytes);
    return note("set_to_zero");
  }
  cudaError_t create_texture(cudaTextureObject_t* texture, void*, std::size_t bytes) override {
    *texture = 1;
    ++live_handles;
    return note(fmt::format("create_texture {}", bytes));
  }
  cudaError_t destroy_texture(cudaTextureObject_t) override { return destroy("destroy_texture"); }

  cudaError_t create_stream(cudaStream_t* stream) override {
    return create(stream, "create_stream");
  }
  cudaError_t destroy_stream(cudaStream_t) override { return destroy("destroy_stream"); }
  cudaError_t wait_for_stream(cudaStream_t) override { return note("wait_for_stream"); }
  cudaError_t create_event(cudaEvent_t* event) override { return create(event, "create_event"); }
  cudaError_t destroy_event(cudaEvent_t) override { return destroy("destroy_event"); }
  cudaError_t record_event(cudaEvent_t, cudaStream_t) override { return note("record_event"); }
  cudaError_t wait_for_event(cudaEvent_t) override { return note("wait_for_event"); }
  cudaError_t elapsed_ms(float* ms, cudaEvent_t, cudaEvent_t) override {
    *ms = 2.5F;
    return note("elapsed_ms");
  }

  cudaError_t load_program(cudaLibrary_t* library, const gpu::Program&) override {
    return create(library, "load_program");
  }
  cudaError_t load_code(cudaLibrary_t* library, const std::string&, int max_registers) override {
    return create(library, fmt::format("load_code {}", max_registers));
  }
  cudaError_t unload(cudaLibrary_t) override { return destroy("unload"); }

  // A kernel's handle is the address of its symbol.
  cudaError_t find_kernel(cudaKernel_t* kernel, cudaLibrary_t, const std::string& symbol) override {
    *kernel =
        reinterpret_cast<cudaKernel_t>(const_cast<char*>(symbols_.insert(symbol).first->data()));
    return note("find_kernel " + symbol);
  }
  cudaError_t load_kernel(const void* kernel) override {
    return note("load_kernel " + symbol_of(kernel));
  }
  cudaError_t allow_dynamic_shared_bytes(const void* kernel, int bytes) override {
    return note(fmt::format("allow_dynamic_shared_bytes {} {}", symbol_of(kernel), bytes));
  }
  cudaError_t blocks_per_sm(int* blocks, const void*, int, std::size_t) override {
    *blocks = 3;
    return note("blocks_per_sm");
  }
  cudaError_t launch(const void* kernel, dim3 blocks, dim3 threads, void**,
                     std::size_t shared_bytes, cudaStream_t) override {
    return note(launch_text(symbol_of(kernel), blocks.x, threads.x, shared_bytes));
  }

  cudaError_t inclusive_scan(void* workspace, std::size_t& workspace_bytes, int*, std::int64_t,
                             cudaStream_t) override {
    workspace_bytes = 1;
    return note(workspace == nullptr ? "size_scan" : "inclusive_scan");
  }
  cudaError_t measure_timer_tick(unsigned long long*, cudaStream_t) override {
    return note("measure_timer_tick");
  }

  static std::string launch_text(const std::string& kernel, std::size_t blocks, std::size_t threads,
                                 std::size_t shared_bytes) {
    return fmt::format("launch {}({}, {}, {})", kernel, blocks, threads, shared_bytes);
  }

 protected:
  cudaError_t note(const std::string& call) {
    calls_.push_back(call);
    if (call != refusal_.first) return cudaSuccess;
    return last_error_ = refusal_.second;
  }

  template <class Handle>
  cudaError_t create(Handle* handle, const std::string& call) {
    const cudaError_t error = note(call);
    if (error != cudaSuccess) return error;
    *handle = reinterpret_cast<Handle>(this);
    ++live_handles;
    return cudaSuccess;
  }

 private:
  static constexpr std::size_t kAlignment = 256;  // that of cudaMalloc

  static const char* name_of(gpu::Place place) {
    return place == gpu::Place::kDevice ? "device" : "host";
  }
  static std::string symbol_of(const void* kernel) { return static_cast<const char*>(kernel); }

  cudaError_t destroy(const std::string& call) {
    --live_handles;
    return note(call);
  }

  gpu::DeviceSearch search_{
      gpu::Device{gpu::card_named("sm_86"), "fake", kMemoryBytes, 1e9, 1 << 27, false}, {}};
  Calls calls_;
  std::set<std::string> symbols_;
  std::pair<std::string, cudaError_t> refusal_;
  cudaError_t last_error_ = cudaSuccess;
};

}  // namespace spillway::test
