// Writes the window's view as flags, for a command that opens the same window again.
#pragma once

#include <string>
#include <vector>

#include "app/view/look.hpp"
#include "render/camera.hpp"
#include "sim/touch.hpp"

namespace spillway::app {

// Except for --view, a flag at its default is left out.
std::vector<std::string> view_words(const Look& look, const render::Camera& camera,
                                    const Tuning& tuning, const Model& model);

}  // namespace spillway::app
