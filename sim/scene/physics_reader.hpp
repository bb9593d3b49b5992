// Gravity and the [physics] table of a scene file, with the defaults of each scheme.
#pragma once

#include "base/toml_section.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// `scene` has its dimension. Throws Error.
void read_physics(const TomlSection& root, int version, Scene& scene);

// For a key that only the leapfrog can compute. Throws Error if the scene has chosen
// Adams-Bashforth. Otherwise the leapfrog and the scheme are now the scene's own choice.
void require_leapfrog(const TomlSection& section, std::string_view key, Scene& scene);

}  // namespace spillway
