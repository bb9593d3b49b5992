// Polygons and turned boxes. Both become meshes, which the rest of the program already handles.
#pragma once

#include <glm/vec2.hpp>

#include "sim/scene/scene.hpp"

namespace spillway {

// The corners are (x, z), in either direction. The prism reaches from y = low to y = high. It is
// empty if the polygon crosses itself or has no area.
std::vector<Triangle> polygon_prism(std::vector<glm::dvec2> corners, double low, double high);

std::vector<Triangle> box_mesh(const TurnedBox& box);

// A region with this closed mesh, whose coordinates count from `origin`.
Region region_of_mesh(std::vector<Triangle> mesh, glm::dvec3 origin);

}  // namespace spillway
