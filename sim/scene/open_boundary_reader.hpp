// The [[inlet]] and [[outlet]] tables of a scene file.
#pragma once

#include "base/toml_section.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// `scene` has its tank and physics. Throws Error.
void read_open_boundaries(const TomlSection& root, Scene& scene);

}  // namespace spillway
