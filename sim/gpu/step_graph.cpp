#include "sim/gpu/step_graph.hpp"

#include <cstdlib>

#include "sim/gpu/precompiled.hpp"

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
  check(cudaGraphAddNode(&branch, graph, &decision, nullptr, 1, &parameters),
        "add a conditional node");
  record(parameters.conditional.phGraph_out[0], nullptr, stream, recipe.search);
  return branch;
}

}  // namespace

bool conditional_graphs_allowed() {
  if (const char* choice = std::getenv("SPILLWAY_CONDITIONAL_GRAPHS")) {
    return std::string_view(choice) != "0";
  }
  return std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") == nullptr &&
         std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") == nullptr;
}

GraphExec record_step(const StepRecipe& recipe, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), "create a graph");
  const Graph owner(graph);

  if (recipe.only_when_stale != nullptr) {
    record(graph, record_conditional_search(graph, recipe, stream), stream, recipe.step);
  } else {
    record(graph, nullptr, stream, [&] {
      const Status failure = recipe.search();
      return failure ? failure : recipe.step();
    });
  }
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph), "instantiate the step's graph");
  return GraphExec(executable);
}

}  // namespace spillway::gpu
