#include "device/runtime/handles.hpp"

#include "base/assert.hpp"
#include "base/memory.hpp"
#include "device/runtime/guard.hpp"

namespace spillway::gpu {
namespace {

Graphs& required_graphs() {
  Graphs* graphs = runtime().graphs();
  SPILLWAY_ASSERT(graphs != nullptr);
  return *graphs;
}

}  // namespace

Failure cuda_failure(cudaError_t error, std::string_view doing) {
  // Otherwise the next call that checks for an error would report this one as its own.
  (void)runtime().take_last_error();
  if (Status explained = runtime().take_kernel_failure()) return *explained;
  return {Cause::kGpuRefused,
          fmt::format("CUDA failed to {}: {} ({}).", doing, error_name(error),
                      cudaGetErrorString(error)),
          error_name(error)};
}

void check(cudaError_t error, std::string_view doing) {
  if (error != cudaSuccess) throw Error(cuda_failure(error, doing));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(runtime().create_stream(&stream), "create a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(runtime().create_event(&event), "create an event");
  return Event(event);
}

GraphExec record_graph(const GraphRecipe& recipe, cudaStream_t stream) {
  return GraphExec(required_graphs().record(recipe, stream));
}

cudaError_t replay_graph(const GraphExec& graph, cudaStream_t stream) {
  return required_graphs().replay(graph.get(), stream);
}

cudaError_t destroy_graph(cudaGraphExec_t graph) { return required_graphs().destroy(graph); }

Buffer::Buffer(std::size_t bytes, Place place) : bytes_(bytes) {
  void* memory = nullptr;
  const cudaError_t error = runtime().allocate(&memory, bytes, place);
  if (error != cudaSuccess) {
    Failure failure = cuda_failure(
        error, fmt::format("allocate {} of {} memory", format_bytes(static_cast<double>(bytes)),
                           place == Place::kDevice ? "GPU" : "pinned host"));
    if (error == cudaErrorMemoryAllocation) {
      failure.cause = Cause::kBadInput;
      failure.message +=
          " Use fewer particles, or --neighbors grid, which needs far less than lists.";
    }
    throw Error(failure);
  }
  memory_ = {memory, Release{place, &runtime()}};
  if (Guard* guard = Guard::of_this_thread()) guard->allow(memory, bytes);
}

void Buffer::Release::operator()(void* memory) const {
  if (Guard* guard = Guard::of_this_thread()) guard->forget(memory);
  (void)owner->release(memory, place);
}

void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  check(runtime().copy(to, from, bytes, stream), "copy memory");
  check(runtime().wait_for_stream(stream), "finish a copy");
}

Texture::Texture(const Buffer& float4s) {
  check(runtime().create_texture(&object_, float4s.as<void>(), float4s.bytes()),
        "create a texture object");
}

}  // namespace spillway::gpu
