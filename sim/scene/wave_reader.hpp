// The [wave_maker] and [[absorbing_zone]] tables of a scene file. A wave maker becomes an obstacle
// with a motion, so the solvers need not know of it.
#pragma once

#include "base/toml_section.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// `scene` has its physics, fluid and obstacles. Throws Error.
void read_waves(const TomlSection& root, Scene& scene);

}  // namespace spillway
