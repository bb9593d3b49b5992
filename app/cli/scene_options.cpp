#include "app/cli/scene_options.hpp"

#include <fmt/ranges.h>

#include "sim/io/checkpoint.hpp"

namespace spillway::app {

void add_resolution_flags(CLI::App& app, ResolutionOptions& options) {
  auto* particles =
      app.add_option("--particles", options.particles, "Rescale to about this many: 400, 400k, 2M")
          ->type_name("N");
  add_number<double>(app, "--spacing", options.spacing, "DP",
                     "Rescale to this distance between particles, in metres")
      ->excludes(particles);
}

void add_scene_flags(CLI::App& app, SceneOptions& options) {
  const bool is_subcommand = app.get_parent() != nullptr;  // the window alone can choose a scene
  app.add_option("scene", options.name,
                 fmt::format("A scene file, or one of: {}", fmt::join(built_in_scenes(), ", ")))
      ->type_name("")
      ->required(is_subcommand)
      ->each([&options](const std::string&) { options.is_named = true; });
  add_resolution_flags(app, options.resolution);
}

void add_resume_flag(CLI::App& app, SceneOptions& options) {
  app.add_option("--resume", options.resume, "Start from this checkpoint")->type_name("FILE");
}

Scene scene_from(const SceneOptions& options, const std::function<Scene(Scene)>& adapt) {
  const auto& [particles, spacing] = options.resolution;
  Scene scene = load_scene(options.name);
  if (options.resume) scene = with_physics_of_checkpoint(std::move(scene), *options.resume);
  if (adapt) scene = adapt(std::move(scene));
  if (options.resume && !particles) scene.spacing = spacing_of_checkpoint(*options.resume);
  if (spacing) scene.spacing = *spacing;
  if (particles) scene.spacing = spacing_for(scene, parse_particle_count(*particles));
  return options.resume ? with_sites_of_checkpoint(scene, *options.resume) : scene;
}

}  // namespace spillway::app
