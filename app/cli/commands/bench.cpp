// `spillway bench`: times whole steps, and then each kernel.
#include "sim/measure/bench.hpp"

#include "app/cli/commands/commands.hpp"
#include "app/cli/simulation_options.hpp"
#include "device/runtime/device.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/host_memory.hpp"
#include "sim/rank_control.hpp"

namespace spillway::app {
namespace {

struct BenchOptions {
  SimulationOptions simulation;
  GoalOptions goal;
};

void add_bench_flags(CLI::App& app, BenchOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_goal_flags(app, options.goal, "Time", "1000 steps; fewer on the CPU");
}

// Adds what the compiler and the driver say of a kernel to its row, and returns the same as text.
std::string add_resources(const gpu::GpuControl& solver, const std::string& name, Json& row) {
  for (const gpu::KernelResources& kernel :
       gpu::resources_of(gpu::require_device().card, solver.plan(), solver.module().program())) {
    if (kernel.launch.kernel != name) continue;
    row.update(json_of(kernel));
    row["driver_blocks_per_sm"] = solver.module().blocks_per_sm(kernel.launch);
    return fmt::format("{:>11}{:>13}{:>10.0f}%", kernel.report.registers,
                       kernel.report.spill_store_bytes, 100 * kernel.occupancy.fraction);
  }
  return "";
}

void run_bench(const BenchOptions& options, Report& report) {
  if (goal_from(options.goal, {}).reached({}))
    throw bad_input("There is nothing to time in no steps.");
  refuse_virtual_gpu(options.simulation.backend);
  const auto solver =
      start_solver(options.simulation, make_model(scene_from(options.simulation)), report);
  const std::int64_t steps =
      solver->backend() == Backend::kGpu
          ? 1000
          : std::min<std::int64_t>(1000, affordable_steps(solver->model(), solver->backend(), 5));

  const Benchmark result =
      bench(*solver, goal_from(options.goal, {.step = steps}), report.progress());
  report.add_run(*solver, result.steps, result.simulated_seconds, result.wall_seconds);
  const auto* ranks = solver->rank_control();
  const auto* on_gpu = ranks::own_solver_of(*solver).gpu_control();
  report["readback_ms"] = ranks != nullptr ? Json() : Json(result.readback_ms);
  report["kernels"] = Json::array();

  report.say("\nOver {} more steps, waiting for each kernel{}:", result.kernel_steps,
             ranks != nullptr ? " of rank 0" : "");
  report.say("{:<26}{:>7}{:>11}{:>11}{}", "Kernel", "Calls", "ms a call", "ms a step",
             on_gpu != nullptr ? "  Registers  Spill bytes  Occupancy" : "");
  for (const Timings::Entry& entry : result.kernels.entries) {
    const double per_call = entry.total_ms / static_cast<double>(entry.calls);
    const double per_step = entry.total_ms / static_cast<double>(result.kernel_steps);
    Json row = {{"name", entry.name},
                {"calls", entry.calls},
                {"ms_per_call", per_call},
                {"ms_per_step", per_step}};
    const std::string resources = on_gpu != nullptr ? add_resources(*on_gpu, entry.name, row) : "";
    report.say("{:<26}{:>7}{:>11.4f}{:>11.4f}{}", entry.name, entry.calls, per_call, per_step,
               resources);
    report["kernels"].push_back(row);
  }
  if (on_gpu == nullptr) return;

  const auto bytes = static_cast<double>(solver->device_bytes());
  report.say(
      "Times are measured, registers and spills are the compiler's, occupancy is calculated.");
  if (ranks != nullptr) return;
  report.say(
      "\nGPU memory: {}, or {:.0f} bytes a particle. A picture reaches the host in {:.3f} ms.",
      format_bytes(bytes), bytes / static_cast<double>(solver->model().total_count()),
      result.readback_ms);
}

}  // namespace

Command bench_command(const Job* job) {
  BenchOptions initial;
  initial.simulation.job = job;
  return make_command<BenchOptions>(
      {
          .name = "bench",
          .summary = "Measure the time per step and per kernel",
          .examples = {"bench dam-break-3d --particles 2M --neighbors grid"},
          .add_flags = add_bench_flags,
          .run = run_bench,
      },
      initial);
}

}  // namespace spillway::app
