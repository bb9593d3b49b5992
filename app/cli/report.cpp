#include "app/cli/report.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "app/cli/rank_report.hpp"
#include "base/assert.hpp"
#include "device/runtime/device.hpp"
#include "sim/cpu/cpu_solver.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/host_memory.hpp"

namespace spillway::app {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void Report::print(const std::string& line) {
  if (as_json_ || is_silent_) return;
  clear_progress();
  fmt::print("{}\n", line);
  (void)std::fflush(stdout);
}

void Report::note(std::string_view text) {
  if (is_silent_) return;
  clear_progress();
  fmt::print(stderr, "{}\n", text);
}

void Report::warn(const std::string& text) {
  if (std::ranges::count(warnings_, text) > 0) return;
  warnings_.push_back(text);
  note("Warning: " + text);
}

void Report::clear_progress() {
  if (progress_on_screen_) fmt::print(stderr, "\r\033[K");
  progress_on_screen_ = false;
}

Observer Report::progress() {
  return [this](std::string_view task, double fraction) { show_progress(task, fraction); };
}

// A terminal gets one line, redrawn; a log gets a new one now and then.
void Report::show_progress(std::string_view task, double fraction) {
  if (is_silent_) return;
  if (task != task_) {
    task_ = task;
    task_time_ = {};
    task_first_fraction_ = fraction;
    last_shown_ = 0;
  }
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const double elapsed = task_time_.seconds();
  if (elapsed - last_shown_ < (terminal ? 0.3 : 5) || fraction <= task_first_fraction_) return;
  last_shown_ = elapsed;

  const double left = elapsed * (1 - fraction) / (fraction - task_first_fraction_);
  clear_progress();
  fmt::print(stderr, "{}: {:.0f}%, about {} left{}", task, 100 * fraction, duration_text(left),
             terminal ? "" : "\n");
  progress_on_screen_ = terminal;
}

void Report::stamp(const Model& model, const Settings& settings) {
  json_["settings"] = json_of(settings);
  json_["scene"] = model.name;
  json_["changes"] = model.scene.changes;
  json_["dimension"] = model.dimension;
  json_["spacing"] = model.spacing;
  json_["fluid_particles"] = model.fluid_count;
  json_["wall_particles"] = model.wall_count;
  json_["sound_speed"] = model.sound_speed;
  json_["smoothing_length"] = model.smoothing_length;
  json_["integrator"] = name(model.scene.integrator);
  for (const std::string& warning : model.warnings) warn(warning);
}

void Report::stamp(const Solver& whole) {
  if (const auto* ranks = whole.rank_control()) stamp_ranks(ranks->loads(), *this);
  stamp_backend(ranks::own_solver_of(whole));
}

void Report::stamp_backend(const Solver& solver) {
  json_["backend"] = name(solver.backend());
  if (const auto* on_gpu = solver.gpu_control()) {
    const gpu::Plan& plan = on_gpu->plan();
    json_["settings"] = json_of(plan.chosen);
    json_["rung"] = name(plan.variant.rung);
    json_["blocks"] = plan.force_launch().blocks;
    json_["list_builds"] = on_gpu->list_builds();
    if (solver.backend() == Backend::kVirtual) stamp_virtual_gpu(on_gpu->card());
  } else if (solver.backend() == Backend::kCpu) {
    json_["threads"] = cpu::thread_count();
    json_["instruction_set"] = cpu::supported_pair_loops().front().instruction_set;
  }
}

void Report::stamp_virtual_gpu(const gpu::Card& card) {
  json_["arch"] = card.arch_name();
  json_["findings"] = Json::array();
}

void Report::say_what_runs(const Solver& solver) {
  const Model& model = solver.model();
  say("{}: {}{} fluid and {} wall particles in {}D, spacing {:.4g} m", model.name,
      model.inlets.empty() ? "" : "room for ", model.fluid_count, model.wall_count, model.dimension,
      model.spacing);
  say("Sound speed {:.4g} m/s, smoothing length {:.4g} m, integrator {}", model.sound_speed,
      model.smoothing_length, name(model.scene.integrator));
  if (const auto* ranks = solver.rank_control()) {
    const ranks::Loads loads = ranks->loads();
    const auto* on_gpu = ranks->own_solver().gpu_control();
    say("On {} ranks, cut along {:c}, each with {}", loads.ranks.size(), 'x' + loads.axis,
        on_gpu == nullptr
            ? fmt::format("{} CPU threads", cpu::thread_count())
            : fmt::format("the {}GPU, {} ({}); the messages are {}",
                          solver.backend() == Backend::kVirtual ? "virtual " : "",
                          on_gpu->card().name, flags(on_gpu->plan().chosen), loads.transport));
  } else if (const auto* on_gpu = solver.gpu_control()) {
    const gpu::Launch& launch = on_gpu->plan().force_launch();
    say("On the {} {}, in {}: {}<<<{}, {}>>> ({})",
        solver.backend() == Backend::kVirtual ? "virtual GPU, as" : "GPU,", on_gpu->card().name,
        format_bytes(static_cast<double>(solver.device_bytes())), launch.kernel, launch.blocks,
        launch.threads, flags(on_gpu->plan().chosen));
  } else if (solver.backend() == Backend::kCpu) {
    say("On the CPU: {} threads, {}", cpu::thread_count(),
        cpu::supported_pair_loops().front().instruction_set);
  } else {
    say("On the CPU, with the double-precision reference");
  }
}

void Report::add_run(const Solver& solver, std::int64_t steps, double simulated_seconds,
                     double wall_seconds, std::int64_t steps_before) {
  SPILLWAY_ASSERT(steps >= steps_before);
  const std::int64_t timed = steps - steps_before;
  const double ms_per_step = timed > 0 ? 1000 * wall_seconds / static_cast<double>(timed) : 0;
  json_["device_bytes"] = solver.device_bytes();
  stamp_backend(ranks::own_solver_of(solver));
  say_loads(solver, *this);
  json_["escaped_particles"] = solver.progress().escaped;
  json_["steps"] = steps;
  json_["simulated_seconds"] = simulated_seconds;
  json_["wall_seconds"] = wall_seconds;
  json_["ms_per_step"] = ms_per_step;
  if (solver.backend() == Backend::kVirtual) {
    json_["ms_per_step"] = nullptr;
    say("{} steps, {:.5g} s simulated. The virtual GPU gives no times.", steps, simulated_seconds);
    return;
  }
  say("{} steps, {:.5g} s simulated, in {:.4g} s: {:.4g} ms a step (measured)", steps,
      simulated_seconds, wall_seconds, ms_per_step);
}

void Report::add_checks(std::span<const Check> checks) {
  json_["passed"] = all_passed(checks);
  json_["checks"] = json_of(checks);
  say("\n{:<42}{:>10}{:>11}", "Check", "Error", "Tolerance");
  std::string failed;
  for (const Check& check : checks) {
    say("{:<42}{:>10.2g}{:>11g}  {}", check.name, check.error, check.tolerance,
        check.passed() ? "ok" : "FAILED");
    if (!check.passed()) failed += (failed.empty() ? "" : "; ") + check.name;
  }
  if (!all_passed(checks))
    throw Error({Cause::kCheckFailed, "These checks failed: " + failed + "."});
  say("\nPassed.");
}

int Report::finish(const Status& failure) {
  if (is_silent_) return 0;
  clear_progress();
  if (failure) {
    note("spillway: " + failure->message);
    for (const Fix& fix : failure->fixes) note(fmt::format("  To {}: {}", fix.label, fix.flag));
  }
  if (as_json_) {
    const std::optional<gpu::Device>& device = gpu::find_device().device;
    Json all = {{"version", SPILLWAY_VERSION},
                {"device", device ? Json(device->card.name) : Json()},
                {"driver", device ? Json(device->driver) : Json()},
                {"settings", Json::object()}};
    all.update(json_);
    all["warnings"] = warnings_;
    if (failure) all["error"] = json_of(*failure);
    if (failure && !failure->findings.empty()) all["findings"] = json_of(failure->findings);
    fmt::print("{}\n", dump(all));
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    note("spillway: Could not write to standard output.");
    return static_cast<int>(Cause::kBadInput);
  }
  return failure ? static_cast<int>(failure->cause) : 0;
}

}  // namespace spillway::app
