// The interface between Spillway and the device that runs its kernels. Every call to CUDA's runtime
// goes through it, so another device, or a test, can take the card's place.
//
// Most code does not call it directly, but uses the classes in handles.hpp and launcher.hpp, which
// own the handles and turn error codes into messages.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/failure.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/device_flag.hpp"

namespace spillway::gpu {

struct Program;

// Host memory is pinned and mapped: one pointer to it works on both sides.
enum class Place : std::uint8_t { kDevice, kHost };

// The work of one graph: `first`, and then `second`.
struct GraphRecipe {
  std::string name;  // for messages
  // Each function queues its launches on the stream. Their arguments are recorded by value.
  std::function<Status()> first;
  std::function<Status()> second;
  // With a flag, the device reads it in each replay, and skips `first` unless the flag is set.
  std::optional<DeviceFlag> first_only_if = {};
};

// Records launches once, and replays all of them with one call.
class Graphs {
 public:
  // Whether a recipe may have `first_only_if`.
  [[nodiscard]] virtual bool has_conditions() const = 0;
  // Runs nothing. The caller owns the result. Throws Error.
  [[nodiscard]] virtual cudaGraphExec_t record(const GraphRecipe& recipe, cudaStream_t stream) = 0;
  virtual cudaError_t replay(cudaGraphExec_t graph, cudaStream_t stream) = 0;
  virtual cudaError_t destroy(cudaGraphExec_t graph) = 0;

 protected:
  ~Graphs() = default;
};

// An OpenGL buffer into which kernels can write.
class SharedGlBuffer {
 public:
  virtual ~SharedGlBuffer() = default;
  // Maps the buffer, calls `fill` with its device address, and gives the buffer back to OpenGL.
  // False if the buffer cannot be mapped.
  [[nodiscard]] virtual bool write(const std::function<void(void*)>& fill) = 0;
};

// Each function has the meaning and the error codes of the CUDA call that cuda_runtime.cpp makes
// for it. A function that takes a stream only queues its work, unless its name says that it waits.
// Any thread may call any function.
class Runtime {
 public:
  // The device. The result of find_device() never changes, and lives as long as the runtime.
  [[nodiscard]] virtual const DeviceSearch& find_device() = 0;
  [[nodiscard]] virtual int driver_version() = 0;  // 12090 is CUDA 12.9; zero is no driver
  virtual cudaError_t take_last_error() = 0;       // of this thread, which then has none
  virtual cudaError_t wait_for_device() = 0;

  // Memory.
  virtual cudaError_t memory_info(std::size_t* free, std::size_t* total) = 0;
  virtual cudaError_t allocate(void** memory, std::size_t bytes, Place place) = 0;
  virtual cudaError_t release(void* memory, Place place) = 0;
  virtual cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) = 0;
  virtual cudaError_t set_to_zero(void* memory, std::size_t bytes, cudaStream_t stream) = 0;
  virtual cudaError_t create_texture(cudaTextureObject_t* texture, void* float4s,
                                     std::size_t bytes) = 0;
  virtual cudaError_t destroy_texture(cudaTextureObject_t texture) = 0;

  // Streams and events. A created stream does not wait for the default stream, which is nullptr.
  virtual cudaError_t create_stream(cudaStream_t* stream) = 0;
  virtual cudaError_t destroy_stream(cudaStream_t stream) = 0;
  virtual cudaError_t wait_for_stream(cudaStream_t stream) = 0;
  virtual cudaError_t create_event(cudaEvent_t* event) = 0;
  virtual cudaError_t destroy_event(cudaEvent_t event) = 0;
  virtual cudaError_t record_event(cudaEvent_t event, cudaStream_t stream) = 0;
  virtual cudaError_t wait_for_event(cudaEvent_t event) = 0;
  virtual cudaError_t elapsed_ms(float* ms, cudaEvent_t start, cudaEvent_t end) = 0;

  // Compiled code. The runtime chooses the form of the program that it can run.
  virtual cudaError_t load_program(cudaLibrary_t* library, const Program& program) = 0;
  // `code` is PTX or machine code. The driver compiles PTX with at most `max_registers`.
  virtual cudaError_t load_code(cudaLibrary_t* library, const std::string& code,
                                int max_registers) = 0;
  virtual cudaError_t unload(cudaLibrary_t library) = 0;

  // Kernels. `kernel` is a handle that find_kernel() gave.
  virtual cudaError_t find_kernel(cudaKernel_t* kernel, cudaLibrary_t library,
                                  const std::string& symbol) = 0;
  virtual cudaError_t load_kernel(const void* kernel) = 0;  // now, and not in its first launch
  virtual cudaError_t allow_dynamic_shared_bytes(const void* kernel, int bytes) = 0;
  virtual cudaError_t blocks_per_sm(int* blocks, const void* kernel, int threads,
                                    std::size_t shared_bytes) = 0;
  virtual cudaError_t launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) = 0;

  // Work that the runtime brings its own kernels for; precompiled.hpp describes both.
  virtual cudaError_t inclusive_scan(void* workspace, std::size_t& workspace_bytes, int* values,
                                     std::int64_t count, cudaStream_t stream) = 0;
  virtual cudaError_t measure_timer_tick(unsigned long long* nanoseconds, cudaStream_t stream) = 0;

  // Optional abilities. Each returns null where it is missing.
  [[nodiscard]] virtual Graphs* graphs() { return nullptr; }
  [[nodiscard]] virtual std::unique_ptr<SharedGlBuffer> share_gl_buffer(unsigned /*buffer*/) {
    return nullptr;
  }

  // These two are for a device that checks its kernels, and so can say more than an error code.
  // The name is for messages.
  virtual void name_memory(const void* /*memory*/, std::string_view /*name*/) {}
  // Why the last wait failed.
  [[nodiscard]] virtual Status take_kernel_failure() { return {}; }

 protected:
  // Not virtual, so CUDA's runtime has no destructor to run, and still works while a program's
  // static objects free their memory.
  ~Runtime() = default;
};

// The runtime that this thread uses. It is CUDA's, unless a RuntimeScope exists.
Runtime& runtime();

// While this object exists, runtime() returns `replacement` in this thread. A handle means nothing
// to another runtime, so use each buffer, stream and module under the runtime that created it. Its
// owner in handles.hpp remembers that runtime, and can be destroyed anywhere while it exists.
class RuntimeScope {
 public:
  explicit RuntimeScope(Runtime& replacement);
  RuntimeScope(const RuntimeScope&) = delete;
  RuntimeScope& operator=(const RuntimeScope&) = delete;
  ~RuntimeScope();

 private:
  Runtime* previous_;
};

// "cudaErrorInvalidValue". It needs no device.
const char* error_name(cudaError_t error);

}  // namespace spillway::gpu
