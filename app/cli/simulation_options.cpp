#include "app/cli/simulation_options.hpp"

#include "base/files.hpp"
#include "device/compile/kernel_files.hpp"
#include "device/runtime/device.hpp"
#include "sim/gpu/gpu_control.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {
namespace {

void note_slow_steps(const Model& model, Report& report) {
  constexpr std::int64_t kMostForVirtualGpu = 20'000;
  if (model.fluid_count <= kMostForVirtualGpu) return;
  report.note(fmt::format(
      "The virtual GPU is slow with {} particles. Try a smaller scene: --particles 2000.",
      model.fluid_count));
}

}  // namespace

void add_simulation_flags(CLI::App& app, SimulationOptions& options, SettingValues values) {
  add_scene_flags(app, options.scene);
  add_backend_flag(app, options.backend);
  add_settings_flags(app, options.settings, values);
  if (options.job == nullptr) return;
  options.scene.processes = options.job->ranks;
  app.add_option("--cut", options.cut,
                 "Cut the tank into slabs along x, y or z [its longest horizontal axis]")
      ->type_name("AXIS")
      ->check(CLI::IsMember({"x", "y", "z"}).description(""));
}

Settings settings_from(const SimulationOptions& options) {
  Settings settings = settings_from(options.settings);
  settings.virtual_gpu = virtual_gpu_from(options.backend);
  return settings;
}

Scene scene_from(const SimulationOptions& options) {
  return scene_from(options.scene, [&](const Scene& scene) {
    const std::optional<std::string>& folder = options.settings.kernels;
    return folder ? gpu::scene_for_kernels(scene, read_kernel_files(*folder).get()) : scene;
  });
}

std::unique_ptr<Solver> make_solver(const SimulationOptions& options, const Model& model,
                                    Backend backend, const Settings& settings) {
  if (options.job == nullptr) return make_solver(model, backend, settings);
  // In a 2D scene's file, y is the model's z.
  const std::string_view names = model.dimension == 2 ? "xzy" : "xyz";
  std::optional<int> axis;
  if (options.cut) axis = static_cast<int>(names.find(*options.cut));
  return options.job->make_solver(model, backend, settings, axis);
}

std::unique_ptr<Solver> start_solver(const SimulationOptions& options, const Model& model,
                                     Report& report) {
  const Settings settings = settings_from(options);
  report.stamp(model, settings);
  const Backend backend = usable_backend_from(options.backend, report);
  if (!runs_kernels(backend) && settings != Settings{}) {
    report.note(
        "Block size, register cap, memory and neighbour settings affect only the GPU and --backend "
        "virtual.");
  }
  if (backend == Backend::kVirtual) note_slow_steps(model, report);
  std::unique_ptr<Solver> solver = make_solver(options, model, backend, settings);
  report.stamp(*solver);
  report.say_what_runs(*solver);
  return solver;
}

std::unique_ptr<Solver> develop_flow(const SimulationOptions& options,
                                     const GoalOptions& goal_options, Report& report,
                                     const std::optional<std::string>& result_file) {
  const Model model = make_model(scene_from(options));
  const Backend selected = backend_from(options.backend);
  const bool is_virtual = selected == Backend::kVirtual;
  const Backend backend = is_virtual ? Backend::kCpu : Backend::kGpu;
  const Goal goal = goal_from(goal_options, developed_flow(model, backend));
  if (result_file) require_writable(*result_file);
  if (options.backend.name && !runs_kernels(selected)) {
    throw bad_input(
        "Only the GPU or --backend virtual can run this command. 'spillway bench' times the CPU.");
  }
  report.stamp(model, {});
  const gpu::Card& card =
      is_virtual ? gpu::chosen_card(options.backend.arch) : gpu::require_device().card;
  if (is_virtual) note_slow_steps(model, report);
  std::unique_ptr<Solver> solver = make_solver(model, backend, {});
  report["backend"] = name(is_virtual ? Backend::kVirtual : Backend::kGpu);
  require(set_in_motion(*solver));
  drive(*solver, goal, "developing the flow", report.progress());
  report["snapshot_step"] = solver->progress().step;
  report["snapshot_seconds"] = solver->progress().time;
  report.say("{}: {} fluid particles on the {}{}, from t = {:.3g} s", model.name, model.fluid_count,
             is_virtual ? "virtual GPU, as " : "", card.name, solver->progress().time);
  return solver;
}

std::unique_ptr<Solver> developed_solver(const SimulationOptions& options,
                                         const GoalOptions& goal_options, Report& report,
                                         const std::optional<std::string>& result_file) {
  std::unique_ptr<Solver> developed = develop_flow(options, goal_options, report, result_file);
  if (developed->backend() == Backend::kGpu) return developed;
  std::unique_ptr<Solver> solver = make_solver(developed->model(), Backend::kVirtual,
                                               {.virtual_gpu = virtual_gpu_from(options.backend)});
  solver->load(developed->state());
  report.stamp_virtual_gpu(gpu::control_of(*solver).card());
  return solver;
}

}  // namespace spillway::app
