#include "sim/gpu/step_graph.hpp"

#include <cstdlib>

#include "device/runtime/versions.hpp"
#include "sim/gpu/list_condition.hpp"

namespace spillway::gpu {
namespace {

// Adds what `enqueue` queues to the graph, behind the node `after` if there is one.
void record(cudaGraph_t graph, cudaGraphNode_t after, cudaStream_t stream,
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

// Makes an empty graph into: decide, then if so, search. Returns the `if` node.
cudaGraphNode_t record_conditional_search(cudaGraph_t graph, const StepRecipe& recipe,
                                          cudaStream_t stream) {
  cudaGraphConditionalHandle condition = 0;
  check(cudaGraphConditionalHandleCreate(&condition, graph), "create a graph condition");
  record(graph, nullptr, stream, [&]() -> Status {
    const cudaError_t error = decide_on_list_build(condition, recipe.only_when_stale, stream);
    return error == cudaSuccess ? Status() : cuda_failure(error, "record the list test");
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
  record(parameters.conditional.phGraph_out[0], nullptr, stream, recipe.search);
  return branch;
}

Graph record_with_condition(const StepRecipe& recipe, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), "create a graph");
  Graph owner(graph);
  record(graph, record_conditional_search(graph, recipe, stream), stream, recipe.step);
  return owner;
}

// This does not use record(), whose cudaStreamBeginCaptureToGraph is missing from driver 535.
Graph record_in_a_line(const StepRecipe& recipe, cudaStream_t stream) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
        "start recording a graph");
  Status status = recipe.search();
  if (!status) status = recipe.step();
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  Graph owner(graph);
  require(status);
  check(ended, "finish recording a graph");
  return owner;
}

}  // namespace

bool conditional_graphs_allowed() {
  if (driver_cuda_version() < 12040) return false;
  if (const char* choice = std::getenv("SPILLWAY_CONDITIONAL_GRAPHS")) {
    return std::string_view(choice) != "0";
  }
  return std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") == nullptr &&
         std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") == nullptr;
}

GraphExec record_step(const StepRecipe& recipe, cudaStream_t stream) {
  const Graph graph = recipe.only_when_stale != nullptr ? record_with_condition(recipe, stream)
                                                        : record_in_a_line(recipe, stream);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get()), "instantiate the step's graph");
  return GraphExec(executable);
}

}  // namespace spillway::gpu
