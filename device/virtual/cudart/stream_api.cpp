// The runtime's functions for streams, events, and host functions in a stream.
#include <memory>
#include <optional>

#include "device/virtual/cudart/program_state.hpp"

using spillway::vgpu::ProgramState;
using spillway::vgpu::runtime_call;
using spillway::vgpu::stream_of;

// What a cudaEvent_t points to.
struct CUevent_st {  // NOLINT(readability-identifier-naming): CUDA's name
  bool has_time = true;
  std::uint32_t work = 0;                               // that recorded it last
  std::shared_ptr<std::uint64_t> clock;                 // set when that work runs
  std::optional<spillway::vgpu::Capture> capture = {};  // if it was recorded in a captured stream
};

namespace {

std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>& live_events() {
  static auto& events =
      *new std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>;  // as for program()
  return events;
}

// A query says once that the work is not ready, as a card would just after a launch. The next query
// waits for the work, so that a loop that polls ends.
cudaError_t query(ProgramState& state, std::uint32_t work) {
  static std::uint32_t asked_before = 0;
  if (state.queue.find(work) == nullptr) return cudaSuccess;
  if (asked_before < work) {
    asked_before = work;
    return cudaErrorNotReady;
  }
  return state.finish(state.queue.wait_for_work(work));
}

template <class Body>
cudaError_t with_stream(cudaStream_t stream, Body body) {
  return runtime_call([&](ProgramState& state) {
    return state.usable_streams.contains(stream_of(stream)) ? body(state)
                                                            : cudaErrorInvalidResourceHandle;
  });
}

template <class Body>
cudaError_t with_event(cudaEvent_t event, cudaStream_t stream, Body body) {
  return with_stream(stream, [&](ProgramState& state) {
    return live_events().contains(event) ? body(state) : cudaErrorInvalidResourceHandle;
  });
}

// A stream that waits for an event of a capture becomes a part of that capture.
cudaError_t join_capture(ProgramState& state, cudaStream_t stream,
                         const spillway::vgpu::Capture& recorded) {
  const auto origin = state.captures.find(recorded.origin);
  if (origin == state.captures.end() || origin->second.graph != recorded.graph)
    return cudaErrorInvalidValue;
  spillway::vgpu::Capture& joined =
      state.captures.emplace(stream_of(stream), recorded).first->second;
  if (stream == nullptr || joined.graph != recorded.graph)
    state.refuse_call("a wait for an event of a capture in this stream");
  joined.followed.insert(recorded.followed.begin(), recorded.followed.end());
  return cudaSuccess;
}

// The function runs before this call returns, since the host may wait for it without the runtime.
cudaError_t call_in_stream(cudaStream_t handle, const std::function<void()>& function) {
  const auto command = [function](ProgramState& state, const spillway::vgpu::Stream* stream) {
    (void)state.finish(state.queue.wait_for_stream(stream));
    state.is_in_host_function = true;
    function();
    state.is_in_host_function = false;
    return cudaSuccess;
  };
  return runtime_call([&](ProgramState& state) { return state.submit(handle, command); });
}

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return runtime_call([&](ProgramState& state) {
    state.streams.push_back({(flags & cudaStreamNonBlocking) == 0});
    state.usable_streams.insert(&state.streams.back());
    *stream = reinterpret_cast<cudaStream_t>(&state.streams.back());
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_stream(stream, [&](ProgramState& state) {
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    state.usable_streams.erase(stream_of(stream));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_stream(stream, [&](ProgramState& state) {
    return state.finish(state.queue.wait_for_stream(stream_of(stream)));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_stream(stream, [&](ProgramState& state) {
    std::uint32_t last = 0;
    for (const spillway::vgpu::Work& work : state.queue.not_waited_for()) {
      if (work.stream == stream_of(stream)) last = work.number;
    }
    return query(state, last);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return with_event(event, stream, [&](ProgramState& state) {
    if (event->capture) return join_capture(state, stream, *event->capture);
    if (state.captures.contains(stream_of(stream)) && event->work != 0)
      state.refuse_during_capture("a wait for an event from outside the capture");
    state.add_work({.stream = stream_of(stream), .waits_for = event->work});
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_in_stream(stream, [=] {
    if (spillway::vgpu::program().sticky_error == cudaSuccess) function(data);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned /*flags*/) {
  return call_in_stream(stream,
                        [=] { function(stream, spillway::vgpu::program().sticky_error, data); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return runtime_call([&](ProgramState&) {
    auto created = std::make_unique<CUevent_st>((flags & cudaEventDisableTiming) == 0);
    *event = created.get();
    live_events()[*event] = std::move(created);
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return with_event(event, nullptr, [&](ProgramState&) {
    live_events().erase(event);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return with_event(event, stream, [&](ProgramState& state) {
    *event = {event->has_time, 0, nullptr};
    if (state.captures.contains(stream_of(stream))) {
      event->capture = state.captures.at(stream_of(stream));
      return cudaSuccess;
    }
    event->clock = std::make_shared<std::uint64_t>();
    event->work = state.add_work(
        {.stream = stream_of(stream),
         .run = [&state, clock = event->clock](std::uint32_t) { *clock = ++state.clock; }});
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with_event(event, nullptr, [&](ProgramState& state) {
    return state.finish(state.queue.wait_for_work(event->work));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with_event(event, nullptr, [&](ProgramState& state) { return query(state, event->work); });
}

// One warp instruction counts as one nanosecond. That is not a card's time, and `exec` says so.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return with_event(end, nullptr, [&](ProgramState& state) {
    if (!live_events().contains(start) || !start->clock || !end->clock || !start->has_time ||
        !end->has_time)
      return cudaErrorInvalidResourceHandle;
    if (state.queue.find(start->work) != nullptr || state.queue.find(end->work) != nullptr)
      return cudaErrorNotReady;
    *milliseconds =
        1e-6F * static_cast<float>(static_cast<std::int64_t>(*end->clock - *start->clock));
    state.write_event({.reads_time = true});
    return cudaSuccess;
  });
}
