// The part of VirtualRuntime that keeps errors, streams and events.
#include "device/virtual/backend/virtual_runtime.hpp"

#include <utility>

#include "device/virtual/tools/card_limits.hpp"

namespace spillway::vgpu {

VirtualRuntime::VirtualRuntime(const gpu::Card& card, const RunOptions& options,
                               std::stop_token stop)
    : job_(job_on(card, options)), stop_(std::move(stop)) {
  constexpr long long kTextureElements = 1 << 27;
  device_.device = gpu::Device{.card = card,
                               .driver = "",
                               .memory_bytes = job_.memory_bytes,
                               .texture_elements = kTextureElements,
                               .is_virtual = true};
}

cudaError_t VirtualRuntime::call(const std::function<cudaError_t()>& body) {
  const std::scoped_lock lock(mutex_);
  const cudaError_t error = sticky_error_ != cudaSuccess ? sticky_error_ : body();
  if (error != cudaSuccess) last_error_ = error;
  return error;
}

cudaError_t VirtualRuntime::take_last_error() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(last_error_, sticky_error_);
}

// After a fault, every call fails for the same reason.
Status VirtualRuntime::take_kernel_failure() {
  const std::scoped_lock lock(mutex_);
  return sticky_error_ != cudaSuccess ? kernel_failure_ : std::exchange(kernel_failure_, {});
}

cudaError_t VirtualRuntime::enqueue(cudaStream_t stream, std::function<cudaError_t()> work) {
  if (!streams_.contains(stream)) return cudaErrorInvalidResourceHandle;
  streams_.at(stream).push_back(std::move(work));
  return cudaSuccess;
}

// The work after a failure is dropped, since it would only fail for that reason.
cudaError_t VirtualRuntime::run_queue(Queue& queue) {
  for (const auto& work : std::exchange(queue, {})) {
    if (const cudaError_t error = work(); error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t VirtualRuntime::run_all_queues() {
  for (auto& [stream, queue] : streams_) {
    if (const cudaError_t error = run_queue(queue); error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t VirtualRuntime::wait_for_device() {
  return call([&] { return run_all_queues(); });
}

cudaError_t VirtualRuntime::create_stream(cudaStream_t* stream) {
  return call([&] {
    *stream = new_handle<cudaStream_t>();
    streams_[*stream] = {};
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::destroy_stream(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  const cudaError_t error = wait_for_stream(stream);
  streams_.erase(stream);
  return error;
}

cudaError_t VirtualRuntime::wait_for_stream(cudaStream_t stream) {
  return call([&] {
    return streams_.contains(stream) ? run_queue(streams_.at(stream))
                                     : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t VirtualRuntime::create_event(cudaEvent_t* event) {
  return call([&] {
    *event = new_handle<cudaEvent_t>();
    events_[*event] = nullptr;
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::destroy_event(cudaEvent_t event) {
  const std::scoped_lock lock(mutex_);
  events_.erase(event);
  return cudaSuccess;
}

cudaError_t VirtualRuntime::record_event(cudaEvent_t event, cudaStream_t stream) {
  return call([&] {
    events_.at(event) = stream;
    return cudaSuccess;
  });
}

// This also runs the stream's work that came after the event, as a card is free to do.
cudaError_t VirtualRuntime::wait_for_event(cudaEvent_t event) {
  return call([&] { return wait_for_stream(events_.at(event)); });
}

cudaError_t VirtualRuntime::elapsed_ms(float* ms, cudaEvent_t /*start*/, cudaEvent_t /*end*/) {
  *ms = 0;
  return cudaSuccess;
}

cudaError_t VirtualRuntime::measure_timer_tick(unsigned long long* /*nanoseconds*/,
                                               cudaStream_t /*stream*/) {
  return call([] { return cudaErrorNotSupported; });
}

}  // namespace spillway::vgpu
