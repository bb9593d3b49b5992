// Runs one step of a simulation on the virtual GPU, to count what its kernels do. The simulation
// itself, on the CPU or on a card, is not touched, so another thread can go on with it.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "sim/gpu/gpu_control.hpp"

namespace spillway::gpu {

struct WarpRequest {
  std::string kernel;
  vgpu::WarpChoice choice = {};
};

// A particle's index is its place in the kernels' arrays, where the walls follow the water.
struct StepSample {
  Plan plan;
  Status failure;  // a refused launch, or findings
  // In order. The neighbour search is always among them. Lines are in files such as
  // "kernels/pair.cuh".
  std::vector<vgpu::KernelCounts> launches;

  // The rest is empty unless a warp was asked for, and that warp has run.
  vgpu::WarpTrace trace;
  // Where each particle was when the traced launch began, in the coordinates of Solver::picture().
  std::vector<glm::vec3> positions;
  std::string position_array = "particles.position";        // from which the kernel reads them
  std::map<std::array<float, 3>, std::size_t> particle_at;  // the reverse
  // The particles that the warp works for: those whose entries it writes.
  std::vector<std::size_t> own_particles;

  [[nodiscard]] bool is_in_the_tank(std::size_t particle) const;
  // The particle that this lane's access is about. Nothing if the array has no entry per particle.
  [[nodiscard]] std::optional<std::size_t> particle_of(const vgpu::TracedAccess& access,
                                                       int lane) const;
};

// A solver that holds `state`, on a virtual GPU that leaves most cores to the simulation. After a
// stop request its steps fail. Waits for the compilers. Throws Error.
std::unique_ptr<GpuControl> make_background_solver(const Model& model, const State& state,
                                                   const Settings& settings,
                                                   const std::stop_token& stop);

// Waits for the compilers. Throws Error if the settings cannot be used or do not compile. After a
// stop request it soon fails in one way or the other.
StepSample sample_step(const Model& model, const State& state, const Settings& settings,
                       const std::optional<WarpRequest>& warp = {},
                       const std::stop_token& stop = {});

}  // namespace spillway::gpu
