// `spillway validate`: compares a back end with the double-precision reference.
#include "sim/measure/validate.hpp"

#include "app/cli/commands/commands.hpp"
#include "app/cli/rank_report.hpp"
#include "app/cli/simulation_options.hpp"

namespace spillway::app {
namespace {

struct ValidateOptions {
  SimulationOptions simulation;
  GoalOptions goal;
};

void add_validate_flags(CLI::App& app, ValidateOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_virtual_gpu_flags(app, options.simulation.backend);
  add_goal_flags(app, options.goal, "Develop the flow", "until the water has fallen");
}

void run_validate(const ValidateOptions& options, Report& report) {
  report["passed"] = false;  // until shown otherwise
  check_goal(options.goal);
  const Scene scene = scene_from(options.simulation);
  const auto solver = start_solver(options.simulation, make_model(scene), report);
  const Model& model = solver->model();
  const Goal developed = goal_from(options.goal, developed_flow(model, solver->backend()));
  require(set_in_motion(*solver));  // a refusal should not wait for the reference

  // The coarse copy must run the same kernels, whatever "auto" would choose at its size.
  const Settings settings = solver->settings_in_use();
  const SolverFactory factory = [&](const Model& coarse) {
    return make_solver(options.simulation, coarse, solver->backend(), settings);
  };
  const ReferenceRun reference = run_reference(scene, developed.step, report.progress());
  const std::vector<Check> checks =
      validate(*solver, developed, reference, factory, report.progress());

  const Progress end = solver->progress();
  const bool sampled = std::cmp_greater(model.fluid_count, kMostCheckedInFull);
  report["sampled"] = sampled;
  report["developed_step"] = end.step - 1;
  report["developed_seconds"] = end.time - end.previous_dt;
  report["run_particles"] = reference.model.fluid_count;
  report["run_steps"] = reference.steps;
  report["device_bytes"] = solver->device_bytes();
  say_loads(*solver, report);
  report.say("Single steps, on {}: at the start, and at t = {:.3g} s",
             sampled ? fmt::format("a random {} particles", kSampleSize) : "every particle",
             end.time);
  report.say("A run beside the reference: {} steps of {} particles", reference.steps,
             reference.model.fluid_count);
  report.add_checks(checks);
}

}  // namespace

Command validate_command(const Job* job) {
  ValidateOptions initial;
  initial.simulation.job = job;
  return make_command<ValidateOptions>(
      {
          .name = "validate",
          .summary = "Check a back end against the reference",
          .examples = {"validate dam-break-400 --block-size 33 --memory zero-copy"},
          .add_flags = add_validate_flags,
          .run = run_validate,
      },
      initial);
}

}  // namespace spillway::app
