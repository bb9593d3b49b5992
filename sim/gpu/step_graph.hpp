// One step, recorded as a CUDA graph: replaying it is one call instead of one for each kernel, and
// the device itself decides whether the lists are built.
#pragma once

#include <functional>

#include "device/runtime/handles.hpp"
#include "kernels/world.h"

namespace spillway::gpu {

struct StepRecipe {
  // Each queues its launches on the stream. Their arguments are recorded by value.
  std::function<Status()> search;
  std::function<Status()> step;
  // If set, `search` runs only when this clock says that the lists are stale.
  const kernels::Clock* only_when_stale = nullptr;
};

// False with a driver older than 550 (CUDA 12.4), which has no conditional graph nodes. Also false
// under Nsight Compute and compute-sanitizer, which cannot follow one: the first does not profile
// its kernels, and racecheck crashes. The host then decides when lists are built, with the same
// result. Where the driver has such nodes, SPILLWAY_CONDITIONAL_GRAPHS=0 or 1 overrides this.
bool conditional_graphs_allowed();

// False if the runtime has no graphs, or if the step needs a conditional node and may not have one.
// The host then launches each kernel.
bool can_record_step(bool has_lists);

// Call it only if can_record_step(). Throws Error.
GraphExec record_step(const StepRecipe& recipe, cudaStream_t stream);

}  // namespace spillway::gpu
