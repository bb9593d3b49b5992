#include "sim/gpu/step_sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <thread>

#include "device/virtual/backend/virtual_runtime.hpp"
#include "sim/gpu/gpu_solver.hpp"

namespace spillway::gpu {
namespace {

std::shared_ptr<vgpu::VirtualRuntime> make_background_gpu(const VirtualGpuSettings& settings,
                                                          const std::stop_token& stop) {
  const int threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / 4);
  return std::make_shared<vgpu::VirtualRuntime>(
      chosen_card(settings.arch), vgpu::RunOptions{settings.checks, settings.seed, threads}, stop);
}

// From `state`, with the particles in the order that an earlier step would have left.
Status count_one_step(GpuSolver& solver, const State& state, vgpu::VirtualRuntime& device,
                      vgpu::Watch* watch, std::vector<vgpu::KernelCounts>& launches) {
  try {
    solver.load(state);
    if (sorts(solver.plan().variant.rung)) solver.sort_now();
  } catch (const Error& error) {
    return error.failure();
  }
  if (device.wait_for_device() != cudaSuccess) return device.take_kernel_failure();
  (void)solver.take_counts();
  device.watch(watch);
  Status failure = solver.advance({.step = state.progress.step + 1});
  device.watch(nullptr);
  launches = solver.take_counts();
  return failure;
}

std::vector<glm::vec3> positions_in(const std::vector<std::byte>& bytes) {
  std::vector<glm::vec3> positions(bytes.size() / sizeof(float4));
  for (std::size_t k = 0; k < positions.size(); ++k)
    std::memcpy(&positions[k], &bytes[k * sizeof(float4)], sizeof(glm::vec3));
  if (!positions.empty()) positions.pop_back();  // the padding particle
  return positions;
}

std::vector<std::size_t> written_particles(const StepSample& sample) {
  std::set<std::size_t> written;
  for (const vgpu::TraceStep& step : sample.trace.steps) {
    for (const vgpu::TracedAccess& access : step.accesses) {
      for (int lane = 0; lane < kWarpSize && access.is_store; ++lane) {
        if (const auto particle = sample.particle_of(access, lane)) written.insert(*particle);
      }
    }
  }
  return {written.begin(), written.end()};
}

}  // namespace

bool StepSample::is_in_the_tank(std::size_t particle) const {
  return positions.at(particle).x < kernels::kFarAway;
}

std::optional<std::size_t> StepSample::particle_of(const vgpu::TracedAccess& access,
                                                   int lane) const {
  if ((access.lanes >> static_cast<unsigned>(lane) & 1U) == 0) return {};
  // A tile in shared memory may hold any particles, so only the position that was read tells which.
  // Zeros are more likely a velocity.
  if (!access.contents.empty()) {
    std::array<float, 3> position{};
    std::memcpy(position.data(), access.contents.at(lane).data(), sizeof position);
    const bool can_be_position = std::isfinite(position[0] + position[1] + position[2]) &&
                                 position != std::array<float, 3>{};
    const auto found = can_be_position ? particle_at.find(position) : particle_at.end();
    return found != particle_at.end() ? std::optional(found->second) : std::nullopt;
  }
  // During the sort, the other spare arrays hold the particles in another order.
  const bool has_entry_per_particle =
      access.array.starts_with("particles.") || access.array == "spare.rates" ||
      access.array == position_array || access.array == "lists.position_at_build";
  if (!has_entry_per_particle) return {};
  const std::size_t index =
      access.offsets.at(lane) / (access.array.ends_with(".id") ? sizeof(int) : sizeof(float4));
  return index < positions.size() ? std::optional(index) : std::nullopt;
}

std::unique_ptr<GpuControl> make_background_solver(const Model& model, const State& state,
                                                   const Settings& settings,
                                                   const std::stop_token& stop) {
  auto solver =
      std::make_unique<GpuSolver>(model, settings, make_background_gpu(settings.virtual_gpu, stop));
  solver->load(state);
  return solver;
}

StepSample sample_step(const Model& model, const State& state, const Settings& settings,
                       const std::optional<WarpRequest>& warp, const std::stop_token& stop) {
  const auto device = make_background_gpu(settings.virtual_gpu, stop);
  GpuSolver solver(model, settings, device);
  StepSample sample;
  const std::string kernel = warp ? warp->kernel : "";
  if (kernel.starts_with("midstep_walls") || kernel.starts_with("pressure_force"))
    sample.position_array = "spare.position";
  vgpu::Watch watch{kernel, warp ? warp->choice : vgpu::WarpChoice{}, sample.position_array};

  // If the lists turn out too short, the solver enlarges them and launches its kernels again.
  const auto is_repeated = [](const vgpu::KernelCounts& counts) { return counts.launches > 1; };
  for (int attempt = 0; attempt < 2; ++attempt) {
    sample.failure = count_one_step(solver, state, *device, &watch, sample.launches);
    if (sample.failure || std::ranges::none_of(sample.launches, is_repeated)) break;
  }
  sample.plan = solver.plan();
  if (watch.trace.steps.empty()) return sample;
  sample.trace = std::move(watch.trace);
  sample.positions = positions_in(watch.array_before);
  for (std::size_t k = 0; k < sample.positions.size(); ++k) {
    const glm::vec3 position = sample.positions[k];
    sample.particle_at[{position.x, position.y, position.z}] = k;
  }
  sample.own_particles = written_particles(sample);
  return sample;
}

}  // namespace spillway::gpu
