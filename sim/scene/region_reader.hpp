// The parts of a scene file that have a shape or a motion. These throw Error.
#pragma once

#include "base/toml_section.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// `scene` has its name, dimension and tank.
Box read_box(const TomlSection& section, const Scene& scene);
// A box that is flat along one axis, and is not outside the tank.
Box read_rectangle(const TomlSection& section, const Scene& scene);
std::string read_column_name(const TomlSection& section, const std::string& usual);
TomlSection::Keys shape_keys_and(TomlSection::Keys more);
Region read_shape(const TomlSection& section, const Scene& scene);
std::vector<Region> read_fluid(const TomlSection& root, const Scene& scene);
std::vector<Region> read_obstacles(const TomlSection& root, const Scene& scene);
std::optional<Motion> read_tank_motion(const TomlSection& tank, const Scene& scene);

}  // namespace spillway
