#include "app/cli/options.hpp"

#include "app/cli/flag_values.hpp"
#include "app/cli/report.hpp"
#include "base/files.hpp"
#include "device/compile/nvcc_flags.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/step_check.hpp"

namespace spillway::app {

Scene scene_from(const Options& options) {
  Scene scene = load_scene(options.scene);
  if (options.resume && !options.particles) scene.spacing = spacing_of_checkpoint(*options.resume);
  if (options.spacing) scene.spacing = *options.spacing;
  if (options.particles)
    scene.spacing = spacing_for(scene, parse_particle_count(*options.particles));
  return options.resume ? with_sites_of_checkpoint(scene, *options.resume) : scene;
}

Settings settings_from(const Options& options) {
  return {parse_block_size(options.block_size),
          parse_max_registers(options.max_registers),
          parse_memory(options.memory),
          parse_neighbors(options.neighbors),
          parse_neighbor_batch(options.neighbor_batch),
          options.allow_long_kernels,
          parse_cap_method(options.cap_with),
          options.debug,
          parse_extra_shared_bytes(options.extra_shared),
          options.kernels ? read_kernel_files(*options.kernels) : nullptr};
}

std::vector<std::string> archs_from(const Options& options) {
  if (!options.arch.empty()) {
    const std::vector<std::string_view> items = items_of("--arch", options.arch);
    return {items.begin(), items.end()};
  }
  std::vector<std::string> archs = gpu::read_nvcc_flags(options.nvcc_flags).archs;
  if (archs.empty()) archs.emplace_back();
  return archs;
}

std::vector<std::string> compiler_options_from(const Options& options) {
  std::vector<std::string> words;
  for (const std::string& folder : options.include_folders) {
    if (!std::filesystem::is_directory(folder))
      throw bad_input("-I {}: there is no such folder.", folder);
    words.push_back("-I" + folder);
  }
  for (const std::string& macro : options.macros) words.push_back("-D" + macro);
  words.insert(words.end(), options.nvcc_flags.begin(), options.nvcc_flags.end());
  return words;
}

Goal goal_from(const Options& options, Goal otherwise) {
  if (options.steps && *options.steps < 0) {
    throw bad_input("--steps takes a count of 0 or more, not {}.", *options.steps);
  }
  if (options.until && *options.until < 0) {
    throw bad_input("--until takes a time in seconds, 0 or more, not {}.", *options.until);
  }
  if (!options.steps && !options.until) return otherwise;
  return {options.steps.value_or(Goal{}.step), options.until.value_or(Goal{}.time)};
}

Backend backend_from(const Options& options, Report& report) {
  const Backend backend = options.backend ? parse_backend(*options.backend) : default_backend();
  if (backend == Backend::kGpu) {
    gpu::require_device();
  } else if (!options.backend) {
    report.note(
        fmt::format("No usable GPU, so this runs on the CPU: {}.", gpu::find_device().reason));
  }
  return backend;
}

std::unique_ptr<Solver> developed_solver(const Options& options, Report& report) {
  const Model model = make_model(scene_from(options));
  Goal goal = goal_from(options, developed_flow(model, Backend::kGpu));
  if (options.csv) require_writable(*options.csv);
  if (options.backend && parse_backend(*options.backend) != Backend::kGpu) {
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

std::unique_ptr<Solver> start_solver(const Options& options, const Model& model, Report& report) {
  const Settings settings = settings_from(options);
  report.stamp(model, settings);
  const Backend backend = backend_from(options, report);
  if (backend != Backend::kGpu && settings != Settings{}) {
    report.note("Block size, register cap, memory and neighbour settings affect only the GPU.");
  }
  std::unique_ptr<Solver> solver = make_solver(model, backend, settings);
  report.stamp(*solver);
  report.say_what_runs(*solver);
  return solver;
}

}  // namespace spillway::app
