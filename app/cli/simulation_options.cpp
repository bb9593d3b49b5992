#include "app/cli/simulation_options.hpp"

#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {

void add_simulation_flags(CLI::App& app, SimulationOptions& options, SettingValues values) {
  add_scene_flags(app, options.scene);
  add_backend_flag(app, options.backend);
  add_settings_flags(app, options.settings, values);
}

std::unique_ptr<Solver> start_solver(const SimulationOptions& options, const Model& model,
                                     Report& report) {
  const Settings settings = settings_from(options.settings);
  report.stamp(model, settings);
  const Backend backend = usable_backend_from(options.backend, report);
  if (backend != Backend::kGpu && settings != Settings{}) {
    report.note("Block size, register cap, memory and neighbour settings affect only the GPU.");
  }
  std::unique_ptr<Solver> solver = make_solver(model, backend, settings);
  report.stamp(*solver);
  report.say_what_runs(*solver);
  return solver;
}

std::unique_ptr<Solver> developed_solver(const SimulationOptions& options,
                                         const GoalOptions& goal_options, Report& report,
                                         const std::optional<std::string>& result_file) {
  const Model model = make_model(scene_from(options.scene));
  Goal goal = goal_from(goal_options, developed_flow(model, Backend::kGpu));
  if (result_file) require_writable(*result_file);
  if (options.backend.name && backend_from(options.backend) != Backend::kGpu) {
    throw bad_input("Only the GPU can run this command. 'spillway bench' times any back end.");
  }
  report.stamp(model, {});
  std::unique_ptr<Solver> solver = make_solver(model, Backend::kGpu, {});
  report["backend"] = name(Backend::kGpu);
  require(set_in_motion(*solver));
  drive(*solver, goal, "developing the flow", report.progress());
  report["snapshot_step"] = solver->progress().step;
  report["snapshot_seconds"] = solver->progress().time;
  report.say("{}: {} fluid particles on the {}, from t = {:.3g} s", model.name, model.fluid_count,
             gpu::require_device().card.name, solver->progress().time);
  return solver;
}

}  // namespace spillway::app
