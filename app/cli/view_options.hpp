// The flags that say how the water is shown and tuned, which the window and `render` share. The
// functions that read them throw Error.
#pragma once

#include "app/cli/options.hpp"
#include "app/session/look.hpp"
#include "render/camera.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

// WIDTHxHEIGHT, from `smallest` up.
glm::ivec2 parse_size(std::string_view text, glm::ivec2 smallest);

Look look_from(const Options& options, Backend backend);
render::Camera camera_from(const Options& options, const Model& model);
Tuning tuning_from(const Options& options, const Scene& scene);

}  // namespace spillway::app
