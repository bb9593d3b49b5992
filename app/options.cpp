#include "app/options.hpp"

#include <cmath>

#include "app/report.hpp"
#include "sim/gpu/device.hpp"

namespace spillway::app {

Scene scene_from(const Options& options) {
  Scene scene = load_scene(options.scene);
  if (options.spacing) scene.spacing = *options.spacing;
  if (options.particles)
    scene.spacing = spacing_for(scene, parse_particle_count(*options.particles));
  return scene;
}

Settings settings_from(const Options& options) {
  return {parse_block_size(options.block_size),
          parse_max_registers(options.max_registers),
          parse_memory(options.memory),
          parse_neighbors(options.neighbors),
          parse_neighbor_batch(options.neighbor_batch),
          options.allow_long_kernels};
}

Goal goal_from(const Options& options, Goal otherwise) {
  if (options.steps && *options.steps < 0) {
    throw bad_input("--steps takes a count of 0 or more, not {}.", *options.steps);
  }
  if (options.until && !(std::isfinite(*options.until) && *options.until >= 0)) {
    throw bad_input("--until takes a finite time in seconds, 0 or more, not {}.", *options.until);
  }
  if (!options.steps && !options.until) return otherwise;
  return {options.steps.value_or(Goal{}.step), options.until.value_or(Goal{}.time)};
}

Backend backend_from(const Options& options, Report& report) {
  const Backend backend = options.backend ? parse_backend(*options.backend) : default_backend();
  if (backend == Backend::kGpu) {
    gpu::require_device();
  } else if (!options.backend) {
    report.note("No usable GPU, so this runs on the CPU. 'spillway doctor' says why.");
  }
  return backend;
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
