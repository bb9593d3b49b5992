#include "app/cli/commands/commands.hpp"
#include "app/cli/report.hpp"
#include "app/cli/view_options.hpp"
#include "app/session/children.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/checkpoint.hpp"

namespace spillway::app {
namespace {

// Compiling needs no GPU, so a file that does not compile gets the same answer anywhere.
Trial judge(const Options& options, const Scene& scene, const Settings& settings, Report& report) {
  const Tuning tuning = tuning_from(options, scene);
  const Model as_written = make_model(scene);
  Model model = as_written;
  model.gravity = tilt_of(tuning.tilt) * model.gravity;
  model.kinematic_viscosity = tuning.viscosity.value_or(model.kinematic_viscosity);
  if (options.in_this_process) {
    end_with_parent();
    State state = read_checkpoint(options.resume.value_or(""), as_written);
    // More viscous water needs a shorter time step.
    state.progress.dt = std::min(state.progress.dt, static_cast<float>(model.longest_step()));
    return try_settings(model, state, settings);
  }
  const gpu::Plan plan = gpu::make_plan(model, settings, gpu::default_card());
  if (std::optional<Trial> hopeless = judge_unlaunched(gpu::default_card(), plan)) return *hopeless;

  gpu::require_device();
  const State state = options.resume ? read_checkpoint(*options.resume, as_written)
                                     : developed_solver(options, report)->state();
  report.stamp(model, settings);
  return try_in_child(scene, tuning, state, settings, options.time_limit);
}

}  // namespace

void try_command(const Options& options, Report& report) {
  report["passed"] = false;  // until shown otherwise
  const Settings settings = settings_from(options);
  report["settings"] = json_of(settings);
  if (!settings.kernels)
    report.note("No kernel file has been edited, so this tries the built-in ones.");

  const Trial trial = judge(options, scene_from(options), settings, report);
  report["verdict"] = name(trial.verdict);
  report["checks"] = json_of(trial.checks);
  report["compile_errors"] = Json::array();
  if (trial.failure) {
    for (const gpu::CompileError& error : gpu::errors_in(trial.failure->message)) {
      report["compile_errors"].push_back(
          {{"file", error.file}, {"line", error.line}, {"message", error.message}});
    }
  }
  require(trial.failure);
  report.add_checks(trial.checks);
}

}  // namespace spillway::app
