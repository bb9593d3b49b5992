// The flags that choose a scene and its resolution.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/cli/flags.hpp"
#include "sim/scene/model.hpp"

namespace spillway::app {

struct ResolutionOptions {
  std::optional<std::string> particles;
  std::optional<double> spacing;  // metres
};

struct SceneOptions {
  std::string name = "dam-break-400";  // or the path of a scene file
  bool is_named = false;               // by the user, in the positional argument
  ResolutionOptions resolution;
  std::vector<std::string> changes;   // each is KEY=VALUE
  std::optional<std::string> resume;  // a checkpoint, whose resolution is then the default
  int processes = 1;                  // that share the particles
};

void add_resolution_flags(CLI::App& app, ResolutionOptions& options);
void add_changes_flag(CLI::App& app, SceneOptions& options);
// The scene as a positional argument, its resolution, and changes to it.
void add_scene_flags(CLI::App& app, SceneOptions& options);
void add_resume_flag(CLI::App& app, SceneOptions& options);

// Throws Error.
// `adapt` may replace the scene before its spacing is chosen.
Scene scene_from(const SceneOptions& options, const std::function<Scene(Scene)>& adapt = {});

// Obstacles that were steered in the checkpoint go on as they were. Throws Error.
Model model_from(const SceneOptions& options, const Scene& scene);

}  // namespace spillway::app
