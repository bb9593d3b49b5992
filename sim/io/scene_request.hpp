// The scene that a user asks for: a file, changes to it, a resolution, and perhaps a checkpoint.
#pragma once

#include <functional>

#include "sim/scene/model.hpp"

namespace spillway {

struct SceneRequest {
  std::string name;                           // of a built-in scene or a file
  std::optional<std::string> text = {};       // in place of the file's
  std::vector<std::string> changes = {};      // each is KEY=VALUE
  std::optional<std::string> particles = {};  // "400k"
  std::optional<double> spacing = {};
  std::optional<std::string> checkpoint = {};  // its resolution is then the default
  int processes = 1;                           // that will share the particles
};

// `adapt` may replace the scene before its spacing is chosen. Throws Error.
Scene requested_scene(const SceneRequest& request, const std::function<Scene(Scene)>& adapt = {});

}  // namespace spillway
