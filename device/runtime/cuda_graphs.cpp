// Graphs on a real card. They are recorded by stream capture: while a stream is captured, CUDA adds
// its launches to a graph instead of running them.
#include <cstdlib>
#include <string_view>

#include "base/assert.hpp"
#include "device/runtime/cuda_runtime.hpp"
#include "device/runtime/handles.hpp"
#include "device/runtime/versions.hpp"

namespace spillway::gpu {
namespace {

// Adds what `enqueue` queues to the graph, behind the node `after` if there is one.
void capture_into(cudaGraph_t graph, cudaGraphNode_t after, cudaStream_t stream,
                  const std::function<Status()>& enqueue) {
  const bool follows = after != nullptr;
  check(cudaStreamBeginCaptureToGraph(stream, graph, follows ? &after : nullptr, nullptr,
                                      follows ? 1 : 0, cudaStreamCaptureModeThreadLocal),
        "start recording a graph");
  const Status status = enqueue();
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  require(status);
  check(ended, "finish recording a graph");
}

// Adds two nodes to an empty graph: a kernel that tests the flag, and a conditional node that holds
// what `enqueue` queues. Returns the conditional node.
cudaGraphNode_t record_conditional(cudaGraph_t graph, const DeviceFlag& flag,
                                   const std::function<Status()>& enqueue, cudaStream_t stream) {
  cudaGraphConditionalHandle condition = 0;
  check(cudaGraphConditionalHandleCreate(&condition, graph), "create a graph condition");
  capture_into(graph, nullptr, stream, [&]() -> Status {
    const cudaError_t error = set_graph_condition(condition, flag, stream);
    return error == cudaSuccess ? Status()
                                : cuda_failure(error, fmt::format("record {}", flag.name));
  });
  cudaGraphNode_t decision = nullptr;
  std::size_t one = 1;
  check(cudaGraphGetNodes(graph, &decision, &one), "find a graph node");

  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional.handle = condition;
  parameters.conditional.type = cudaGraphCondTypeIf;
  parameters.conditional.size = 1;
  cudaGraphNode_t branch = nullptr;
#if CUDART_VERSION >= 13000
  const cudaError_t added = cudaGraphAddNode(&branch, graph, &decision, nullptr, 1, &parameters);
#else
  const cudaError_t added = cudaGraphAddNode(&branch, graph, &decision, 1, &parameters);
#endif
  check(added, "add a conditional node");
  capture_into(parameters.conditional.phGraph_out[0], nullptr, stream, enqueue);
  return branch;
}

Graph record_with_condition(const GraphRecipe& recipe, const DeviceFlag& flag,
                            cudaStream_t stream) {
  SPILLWAY_ASSERT(flag.value != nullptr && flag.unless != nullptr);
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), "create a graph");
  Graph owner(graph);
  capture_into(graph, record_conditional(graph, flag, recipe.first, stream), stream, recipe.second);
  return owner;
}

// This does not use capture_into(), whose cudaStreamBeginCaptureToGraph is missing from driver 535.
Graph record_without_condition(const GraphRecipe& recipe, cudaStream_t stream) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
        "start recording a graph");
  Status status = recipe.first();
  if (!status) status = recipe.second();
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  Graph owner(graph);
  require(status);
  check(ended, "finish recording a graph");
  return owner;
}

class CudaGraphs final : public Graphs {
 public:
  // Conditional nodes need driver 550 (CUDA 12.4). Nsight Compute does not profile the kernels
  // inside such a node, and compute-sanitizer's racecheck crashes on one. Each of these tools sets
  // a variable in the environment.
  [[nodiscard]] bool has_conditions() const override {
    if (driver_cuda_version() < 12040) return false;
    if (const char* choice = std::getenv("SPILLWAY_CONDITIONAL_GRAPHS")) {
      return std::string_view(choice) != "0";
    }
    return std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") == nullptr &&
           std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") == nullptr;
  }

  cudaGraphExec_t record(const GraphRecipe& recipe, cudaStream_t stream) override {
    const Graph graph = recipe.first_only_if
                            ? record_with_condition(recipe, *recipe.first_only_if, stream)
                            : record_without_condition(recipe, stream);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph.get()), "instantiate " + recipe.name);
    return executable;
  }

  cudaError_t replay(cudaGraphExec_t graph, cudaStream_t stream) override {
    return cudaGraphLaunch(graph, stream);
  }

  cudaError_t destroy(cudaGraphExec_t graph) override { return cudaGraphExecDestroy(graph); }
};

}  // namespace

Graphs& cuda_graphs() {
  static CudaGraphs instance;
  return instance;
}

}  // namespace spillway::gpu
