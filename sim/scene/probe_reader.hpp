// The [[probe]] tables of a scene file.
#pragma once

#include "base/toml_section.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// `scene` has its obstacles and bodies. Throws Error.
std::vector<Probe> read_probes(const TomlSection& root, const Scene& scene);

}  // namespace spillway
