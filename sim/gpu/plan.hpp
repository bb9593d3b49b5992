// From settings to launches: which rung runs, and the grid of each of its kernels. Needs no GPU.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "device/card.hpp"
#include "device/inspect/register_limit.hpp"
#include "device/runtime/launch.hpp"
#include "device/settings_text.hpp"
#include "sim/gpu/compiler.hpp"
#include "sim/scene/model.hpp"

namespace spillway::gpu {

struct Plan {
  Settings asked;
  Settings chosen;  // with every "auto" decided
  Variant variant;
  int block_size = 0;
  int particles_per_block = 1;  // in the force kernel

  // Finds the neighbours: in every step on the grid, and when they are stale with lists. CUB's scan
  // comes after the first.
  std::vector<Launch> search;
  std::vector<Launch> step;

  [[nodiscard]] const RungRow& rung() const { return row_of(variant.rung); }
  [[nodiscard]] std::vector<Launch> launches() const;
  [[nodiscard]] const Launch& force_launch() const;
  // In that launch. `place` is a particle's index in memory.
  [[nodiscard]] int threads_per_particle() const;
  [[nodiscard]] int warps_per_block() const;
  [[nodiscard]] std::int64_t warp_of(std::int64_t place) const;
  [[nodiscard]] Variant variant_with_timers() const;
};

// Throws Error for a combination that makes no sense. `auto` takes the grid where lists would need
// more than `available_bytes`.
Plan make_plan(const Model& model, const Settings& settings, const Card& card,
               double available_bytes = std::numeric_limits<double>::infinity());

}  // namespace spillway::gpu
