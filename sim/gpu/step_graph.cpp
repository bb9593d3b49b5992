#include "sim/gpu/step_graph.hpp"

#include "sim/gpu/list_condition.hpp"

namespace spillway::gpu {

bool conditional_graphs_allowed() {
  const Graphs* graphs = runtime().graphs();
  return graphs != nullptr && graphs->has_conditions();
}

bool can_record_step(bool has_lists) {
  return has_lists ? conditional_graphs_allowed() : runtime().graphs() != nullptr;
}

GraphExec record_step(const StepRecipe& recipe, cudaStream_t stream) {
  GraphRecipe graph{"the step's graph", recipe.search, recipe.step};
  if (recipe.only_when_stale != nullptr)
    graph.first_only_if = lists_need_building(recipe.only_when_stale);
  return record_graph(graph, stream);
}

}  // namespace spillway::gpu
