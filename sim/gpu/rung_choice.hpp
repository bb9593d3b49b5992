// Which rung runs a model with given settings.
#pragma once

#include "base/failure.hpp"
#include "sim/gpu/rungs.hpp"
#include "sim/scene/model.hpp"

namespace spillway::gpu {

// A tile in shared memory holds a position and a velocity for each particle.
constexpr std::int64_t kBytesPerTileEntry = 2 * sizeof(float4);

struct RungChoice {
  Rung rung;
  Settings settings;  // with the neighbour search, the memory and the block size decided
};

// Throws Error if the settings contradict each other or the model. The search `auto` takes the grid
// where lists would need more than `available_bytes`.
RungChoice choose_rung(const Model& model, const Settings& asked, double available_bytes);

// The kernels of release 0.1.0 have only Adams-Bashforth, so a folder of those makes it the
// default. Both throw Error if the scene insists on the leapfrog.
Scene scene_for_kernels(const Scene& scene, const KernelFiles* kernels);
bool runs_leapfrog(const Model& model, const Settings& settings);

// The fix of a failure that takes this search, on whichever rung suits it.
Fix search_fix(std::string label, const Settings& settings, Neighbors neighbors);

}  // namespace spillway::gpu
