// One step, recorded as a CUDA graph: replaying it is one call instead of one for each kernel, and
// the device itself decides whether the lists are built.
#pragma once

#include <functional>

#include "kernels/world.h"
#include "sim/gpu/handles.hpp"

namespace spillway::gpu {

struct StepRecipe {
  // Each queues its launches on the stream. Their arguments are recorded by value.
  std::function<Status()> search;
  std::function<Status()> step;
  // If set, `search` runs only when this clock says that the lists are stale.
  const kernels::Clock* only_when_stale = nullptr;
};

// False under Nsight Compute and compute-sanitizer, which cannot follow a graph's conditional node:
// the first does not profile its kernels, and racecheck crashes. Steps with lists are then launched
// kernel by kernel, with the same result. SPILLWAY_CONDITIONAL_GRAPHS=0 or 1 overrides this.
bool conditional_graphs_allowed();

// Throws Error.
GraphExec record_step(const StepRecipe& recipe, cudaStream_t stream);

}  // namespace spillway::gpu
