// Owners for CUDA's handles and memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include "base/failure.hpp"
#include "device/runtime/runtime.hpp"

namespace spillway::gpu {

// `doing` completes "CUDA failed to ...".
Failure cuda_failure(cudaError_t error, std::string_view doing);

// For calls that are not expected to fail. Throws Error.
void check(cudaError_t error, std::string_view doing);

// `Destroy` is a member function of Runtime, or a free function.
template <auto Destroy>
struct Destroyer {
  Runtime* owner = &runtime();

  template <class Handle>
  void operator()(Handle handle) const {
    if constexpr (std::is_member_function_pointer_v<decltype(Destroy)>) {
      (void)(owner->*Destroy)(handle);
    } else {
      const RuntimeScope scope(*owner);
      (void)Destroy(handle);
    }
  }
};

cudaError_t destroy_graph(cudaGraphExec_t graph);

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using Stream = Owned<cudaStream_t, &Runtime::destroy_stream>;
using Event = Owned<cudaEvent_t, &Runtime::destroy_event>;
using Library = Owned<cudaLibrary_t, &Runtime::unload>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;  // only while a real card records a graph
using GraphExec = Owned<cudaGraphExec_t, destroy_graph>;

Stream make_stream();
Event make_event();

// The runtime must have graphs. record_graph() throws Error, and replay_graph() only queues work.
GraphExec record_graph(const GraphRecipe& recipe, cudaStream_t stream);
cudaError_t replay_graph(const GraphExec& graph, cudaStream_t stream);

class Buffer {
 public:
  Buffer() = default;
  // Throws Error, as bad input if there is not enough memory.
  Buffer(std::size_t bytes, Place place);

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] std::size_t bytes() const { return memory_ ? bytes_ : 0; }
  [[nodiscard]] std::size_t device_bytes() const { return place() == Place::kDevice ? bytes() : 0; }
  [[nodiscard]] Place place() const { return memory_.get_deleter().place; }

 private:
  struct Release {
    Place place;
    Runtime* owner;
    void operator()(void* memory) const;
  };

  std::unique_ptr<void, Release> memory_{nullptr, Release{Place::kDevice, nullptr}};
  std::size_t bytes_ = 0;
};

// Copies between any two places, after the stream's earlier work, and waits for the copy.
void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

// A texture object over a buffer of float4s.
class Texture {
 public:
  explicit Texture(const Buffer& float4s);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { (void)owner_->destroy_texture(object_); }

  [[nodiscard]] cudaTextureObject_t get() const { return object_; }

 private:
  Runtime* owner_ = &runtime();
  cudaTextureObject_t object_ = 0;
};

}  // namespace spillway::gpu
