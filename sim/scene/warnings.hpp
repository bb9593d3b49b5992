// What is legal in a scene, but will give a misleading result.
#pragma once

#include "sim/scene/thin_parts.hpp"

namespace spillway {

// Adds to the warnings of a model that is otherwise complete.
void add_warnings(const Scene& scene, Model& model);

// "[[obstacle]] number 2 ('gate')"
std::string label_of(std::string_view table, std::size_t index, const std::string& name);

// In the scene's dimensions: "(0.3, 0.5)".
std::string point_text(glm::dvec3 point, int dimension);

std::string thin_obstacle_warning(const std::string& label, const ThinParts& parts,
                                  const Model& model);
std::string thin_fluid_warning(const std::string& label, const ThinParts& parts,
                               const Model& model);

// Empty, unless a mesh is so much larger than the tank that its unit is probably not the metre.
std::string unit_hint(const Region& region, const Scene& scene);

// The first time in [from, to] at which the motion's position jumps, and by how many metres.
struct Jump {
  double time = 0;
  double size = 0;
};
std::optional<Jump> first_jump(const Motion& motion, const Model& model, double from, double to);

}  // namespace spillway
