// A copy of the water that the virtual GPU can step in about a second. A large scene is made
// coarser for it: the copy has the same tank and the same flow, with fewer and larger particles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/gpu/plan.hpp"
#include "sim/state.hpp"

namespace spillway::app {

// The most warp instructions that one step of a copy should take.
constexpr double kWorkOfOneStep = 20e6;
constexpr double kWorkOfManySteps = 3e6;  // for a trial or a sweep, which take dozens of steps

// Fluid particles.
struct CopySize {
  std::int64_t copied = 0;
  std::int64_t original = 0;

  [[nodiscard]] bool is_coarser() const { return copied != original; }
};

struct SmallCopy {
  Model model;
  State state;
  CopySize size;
  std::vector<std::size_t> originals;  // for each particle, its index in the original state
};

// An exact copy if a step with that search takes at most about `most_work` warp instructions.
// Otherwise its particles are some of the original ones, spread evenly through the water. Throws
// Error.
SmallCopy small_copy(const Model& model, const State& state, Neighbors search, double most_work);

enum class Checks : bool { kOff, kOn };  // for races and uninitialised memory, which are slow

// Settings with which the virtual GPU runs the plan's kernels and block size on a copy of any size.
Settings settings_for_copy(const gpu::Plan& plan, const gpu::Card& card, Checks checks);

}  // namespace spillway::app
