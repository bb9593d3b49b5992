#include "sim/gpu/step_sample.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <thread>

#include "device/virtual/backend/virtual_runtime.hpp"
#include "sim/gpu/gpu_solver.hpp"

namespace spillway::gpu {
namespace {

// From `state`, with the particles in the order that an earlier step would have left.
Status count_one_step(GpuSolver& solver, const State& state, vgpu::VirtualRuntime& device,
                      vgpu::Watch* watch, std::vector<SampledLaunch>& launches) {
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

std::optional<std::size_t> StepSample::particle_of(const vgpu::TracedAccess& access,
                                                   int lane) const {
  const bool has_entry_per_particle = access.array.starts_with("particles.") ||
                                      access.array.starts_with("spare.") ||
                                      access.array == "lists.position_at_build";
  if (!has_entry_per_particle || (access.lanes >> static_cast<unsigned>(lane) & 1U) == 0) return {};
  const std::size_t index =
      access.offsets.at(lane) / (access.array.ends_with(".id") ? sizeof(int) : sizeof(float4));
  return index < positions.size() ? std::optional(index) : std::nullopt;
}

StepSample sample_step(const Model& model, const State& state, const Settings& settings,
                       const Card& card, const std::optional<WarpRequest>& warp,
                       const std::stop_token& stop) {
  // Most of the cores are left to the simulation itself.
  const int threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / 4);
  const auto device = std::make_shared<vgpu::VirtualRuntime>(
      card, vgpu::RunOptions{settings.virtual_gpu.checks, settings.virtual_gpu.seed, threads},
      stop);
  GpuSolver solver(model, settings, device);
  vgpu::Watch watch{warp ? warp->kernel : "", warp ? warp->choice : vgpu::WarpChoice{},
                    "particles.position"};

  // If the lists turn out too short, the solver enlarges them and launches its kernels again.
  StepSample sample;
  const auto is_repeated = [](const SampledLaunch& kernel) { return kernel.launches > 1; };
  for (int attempt = 0; attempt < 2; ++attempt) {
    sample.failure = count_one_step(solver, state, *device, &watch, sample.launches);
    if (sample.failure || std::ranges::none_of(sample.launches, is_repeated)) break;
  }
  sample.plan = solver.plan();
  if (sample.failure) sample.findings = sample.failure->findings;
  if (watch.trace.steps.empty()) return sample;
  sample.trace = std::move(watch.trace);
  sample.positions = positions_in(watch.array_before);
  sample.own_particles = written_particles(sample);
  return sample;
}

}  // namespace spillway::gpu
