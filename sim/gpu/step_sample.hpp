// Runs one step of a simulation on the virtual GPU, to count what its kernels do. The simulation
// itself, on the CPU or on a card, is not touched, so another thread can go on with it.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "device/card.hpp"
#include "device/virtual/backend/kernel_counts.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/state.hpp"

namespace spillway::gpu {

struct WarpRequest {
  std::string kernel;
  vgpu::WarpChoice choice = {};
};

// A file's name is as in "kernels/pair.cuh".
using SampledLaunch = vgpu::KernelCounts;

struct StepSample {
  Plan plan;
  Status failure;                       // a refused launch, or a finding
  std::vector<SampledLaunch> launches;  // in order. The neighbour search is always among them
  std::vector<vgpu::Finding> findings;

  // The rest is empty unless a warp was asked for, and that warp exists.
  vgpu::WarpTrace trace;
  // Where each particle was when the traced launch began, by its index in the kernels' arrays.
  // Walls follow the water. The coordinates are those of Solver::picture().
  std::vector<glm::vec3> positions;
  // Indices of the particles that the warp works for: those whose entries it writes.
  std::vector<std::size_t> own_particles;

  // The particle that this lane's access is about. Nothing if the array has no entry per particle.
  [[nodiscard]] std::optional<std::size_t> particle_of(const vgpu::TracedAccess& access,
                                                       int lane) const;
};

// Waits for the compilers. Throws Error if the settings cannot be used or do not compile. After a
// stop request it returns soon, with a failure.
StepSample sample_step(const Model& model, const State& state, const Settings& settings,
                       const Card& card, const std::optional<WarpRequest>& warp,
                       const std::stop_token& stop);

}  // namespace spillway::gpu
