// The runtime's functions for graphs. A launch of a graph queues its nodes in one stream, in the
// order in which they were added. A node can depend only on earlier ones, so that order is legal.
#include <algorithm>

#include "device/virtual/cudart/copy_api.hpp"
#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

using Graph = std::shared_ptr<std::vector<Command>>;

// By their handles. An instance is a copy of its graph.
std::map<const void*, Graph>& live_graphs() {
  static auto& graphs = *new std::map<const void*, Graph>;  // as for program()
  return graphs;
}

template <class Handle>
cudaError_t add_graph(Handle* handle, std::vector<Command> nodes) {
  const auto graph = std::make_shared<std::vector<Command>>(std::move(nodes));
  live_graphs()[graph.get()] = graph;
  *handle = reinterpret_cast<Handle>(graph.get());
  return cudaSuccess;
}

template <class Body>
cudaError_t with_graph(const void* handle, Body body) {
  return runtime_call([&](ProgramState& state) {
    return live_graphs().contains(handle) ? body(state, live_graphs().at(handle))
                                          : cudaErrorInvalidValue;
  });
}

template <class Handle>
cudaError_t copy_graph(Handle* copy, cudaGraph_t handle) {
  return with_graph(handle,
                    [&](ProgramState&, const Graph& graph) { return add_graph(copy, *graph); });
}

cudaError_t destroy_graph(const void* handle) {
  return runtime_call([&](ProgramState&) {
    return live_graphs().erase(handle) > 0 ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaGraphNode_t node_at(size_t index) {
  return static_cast<cudaGraphNode_t>(pointer_to(index + 1));
}

// Captures what call(stream) queues.
template <class Call>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t handle, const cudaGraphNode_t* after,
                     size_t count, Call call) {
  return with_graph(handle, [&](ProgramState& state, const Graph& graph) {
    const auto exists = [&](cudaGraphNode_t other) {
      return address_of(other) - 1 < graph->size();
    };
    if (!std::all_of(after, after + count, exists)) return cudaErrorInvalidValue;
    Stream stream;
    state.usable_streams.insert(&stream);
    state.captures[&stream] = {graph};
    *node = node_at(graph->size());
    const cudaError_t error = call(reinterpret_cast<cudaStream_t>(&stream));
    state.captures.erase(&stream);
    state.usable_streams.erase(&stream);
    return error;
  });
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::add_graph;
using spillway::vgpu::add_node;
using spillway::vgpu::Graph;
using spillway::vgpu::ProgramState;
using spillway::vgpu::runtime_call;
using spillway::vgpu::stream_of;
using spillway::vgpu::with_graph;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return runtime_call([&](ProgramState& state) {
    if (stream == nullptr) return cudaErrorStreamCaptureUnsupported;
    if (!state.usable_streams.contains(stream_of(stream))) return cudaErrorInvalidResourceHandle;
    const spillway::vgpu::Capture capture{std::make_shared<Graph::element_type>(),
                                          stream_of(stream)};
    return state.captures.emplace(capture.origin, capture).second ? cudaSuccess
                                                                  : cudaErrorIllegalState;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return runtime_call([&](ProgramState& state) {
    *graph = nullptr;
    const auto found = state.captures.find(stream_of(stream));
    if (found == state.captures.end() || found->second.origin != stream_of(stream))
      return cudaErrorIllegalState;
    const spillway::vgpu::Capture capture = found->second;
    std::erase_if(state.captures,
                  [&](const auto& entry) { return entry.second.graph == capture.graph; });
    return capture.followed.size() == capture.graph->size() ? add_graph(graph, *capture.graph)
                                                            : cudaErrorStreamCaptureUnjoined;
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return runtime_call([&](ProgramState&) { return add_graph(graph, {}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return spillway::vgpu::copy_graph(clone, graph);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return spillway::vgpu::destroy_graph(graph); }

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graph(graph, [&](ProgramState&, const Graph& found) {
    for (size_t k = 0; nodes != nullptr && k < *count; ++k)
      nodes[k] = k < found->size() ? spillway::vgpu::node_at(k) : nullptr;
    *count = nodes != nullptr ? std::min(*count, found->size()) : found->size();
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* launch) {
  return add_node(node, graph, after, count, [&](cudaStream_t stream) {
    if (launch->extra != nullptr) spillway::vgpu::program().refuse_call("arguments in `extra`");
    return cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                            launch->sharedMemBytes, stream);
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return add_node(node, graph, after, count,
                  [&](cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* memory) {
  return add_node(node, graph, after, count, [&](cudaStream_t stream) {
    return spillway::vgpu::fill_elements(*memory, stream);
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* call) {
  return add_node(node, graph, after, count, [&](cudaStream_t stream) {
    return cudaLaunchHostFunc(stream, call->fn, call->userData);
  });
}

// The flags are for kinds of node that the virtual GPU does not have.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return spillway::vgpu::copy_graph(instance, graph);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  return with_graph(instance, [&](ProgramState& state, const Graph& graph) {
    state.refuse_during_capture("launching a graph");
    for (const spillway::vgpu::Command& node : *graph) {
      if (const cudaError_t error = state.submit(stream, node)) return error;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return spillway::vgpu::destroy_graph(instance);
}
