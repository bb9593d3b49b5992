#include "app/cli/scene_options.hpp"

#include <fmt/ranges.h>

#include "sim/io/checkpoint.hpp"
#include "sim/io/scene_request.hpp"

namespace spillway::app {

void add_resolution_flags(CLI::App& app, ResolutionOptions& options) {
  auto* particles =
      app.add_option("--particles", options.particles, "Rescale to about this many: 400, 400k, 2M")
          ->type_name("N");
  add_number<double>(app, "--spacing", options.spacing, "DP",
                     "Rescale to this distance between particles, in metres")
      ->excludes(particles);
}

void add_changes_flag(CLI::App& app, SceneOptions& options) {
  app.add_option("--set", options.changes,
                 "Change a value of the scene: physics.density=1025. It may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all();
}

void add_scene_flags(CLI::App& app, SceneOptions& options) {
  const bool is_subcommand = app.get_parent() != nullptr;  // the window alone can choose a scene
  app.add_option("scene", options.name,
                 fmt::format("A scene file, or one of: {}", fmt::join(built_in_scenes(), ", ")))
      ->type_name("")
      ->required(is_subcommand)
      ->each([&options](const std::string&) { options.is_named = true; });
  add_resolution_flags(app, options.resolution);
  add_changes_flag(app, options);
}

void add_resume_flag(CLI::App& app, SceneOptions& options) {
  app.add_option("--resume", options.resume, "Start from this checkpoint")->type_name("FILE");
}

Scene scene_from(const SceneOptions& options, const std::function<Scene(Scene)>& adapt) {
  const auto& [particles, spacing] = options.resolution;
  return requested_scene(
      {options.name, {}, options.changes, particles, spacing, options.resume, options.processes},
      adapt);
}

Model model_from(const SceneOptions& options, const Scene& scene) {
  Model model = make_model(scene);
  return options.resume ? with_steering_of_checkpoint(std::move(model), *options.resume) : model;
}

}  // namespace spillway::app
