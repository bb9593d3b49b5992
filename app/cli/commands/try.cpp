// `spillway try`: runs edited kernels in a child process, and checks their results.
#include "app/cli/child_options.hpp"
#include "app/cli/commands/commands.hpp"
#include "app/cli/simulation_options.hpp"
#include "app/cli/view_options.hpp"
#include "app/session/children.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/checkpoint.hpp"

namespace spillway::app {
namespace {

struct TryOptions {
  SimulationOptions simulation;
  GoalOptions goal;
  TrialOptions trial;
  TuningOptions tuning;
  bool is_child = false;
};

void add_try_flags(CLI::App& app, TryOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_virtual_gpu_flags(app, options.simulation.backend);
  add_goal_flags(app, options.goal, "Develop the flow", "until the water has fallen");
  add_trial_flags(app, options.trial);
  add_resume_flag(app, options.simulation.scene);
  add_tuning_flags(app, options.tuning, "The water");
  add_child_flag(app, options.is_child);
}

// Compiling needs no GPU, so a file that does not compile gets the same answer anywhere.
Trial judge(const TryOptions& options, const Scene& scene, const Settings& settings,
            Report& report) {
  const std::optional<std::string>& resume = options.simulation.scene.resume;
  const Tuning tuning = tuning_from(options.tuning, scene);
  const Model as_written = make_model(scene);
  Model model = as_written;
  model.gravity = tilt_of(tuning.tilt) * model.gravity;
  model.kinematic_viscosity = tuning.viscosity.value_or(model.kinematic_viscosity);
  const bool is_virtual = backend_from(options.simulation.backend) == Backend::kVirtual;
  if (options.is_child) {
    end_with_parent();
    State state = read_checkpoint(resume.value_or(""), as_written);
    // More viscous water needs a shorter time step.
    state.progress.dt = std::min(state.progress.dt, static_cast<float>(model.longest_step()));
    return is_virtual ? try_on_virtual_gpu(model, state, settings)
                      : try_settings(model, state, settings);
  }
  const gpu::Card& card = gpu::chosen_card(settings.virtual_gpu.arch);
  if (is_virtual) report.stamp_virtual_gpu(card);
  const gpu::Plan plan = gpu::make_plan(model, settings, card);
  if (std::optional<Trial> failed = judge_unlaunched(card, plan)) return *failed;

  if (!is_virtual) gpu::require_device();
  const State state = resume ? read_checkpoint(*resume, as_written)
                             : develop_flow(options.simulation, options.goal, report)->state();
  report.stamp(model, settings);
  return try_in_child(scene, tuning, state, settings, options.trial.time_limit, {},
                      is_virtual ? Backend::kVirtual : Backend::kGpu);
}

void run_trial(const TryOptions& options, Report& report) {
  report["passed"] = false;  // until shown otherwise
  const Settings settings = settings_from(options.simulation);
  report["settings"] = json_of(settings);
  if (!settings.kernels)
    report.note("No kernel file has been edited, so this tries the built-in ones.");

  const Trial trial = judge(options, scene_from(options.simulation), settings, report);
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

std::string try_advice_without_gpu(const TryOptions& options) {
  std::vector<std::string> words = {"try", options.simulation.scene.name, "--backend", "virtual"};
  if (const auto& kernels = options.simulation.settings.kernels)
    words.insert(words.end(), {"--kernels", *kernels});
  return "The kernels compile, and the virtual GPU can try them:" + suggested_command(words);
}

}  // namespace

Command try_command() {
  return make_command<TryOptions>({
      .name = "try",
      .summary = "Try edited kernels in a child process",
      .examples = {"try dam-break-400 --kernels my-kernels",
                   "try dam-break-400 --kernels my-kernels --backend virtual"},
      .add_flags = add_try_flags,
      .run = run_trial,
      .advice_without_gpu = try_advice_without_gpu,
  });
}

}  // namespace spillway::app
