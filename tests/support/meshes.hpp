// Meshes for tests, and the ways in which exporters spoil them.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <random>

#include "sim/scene/model.hpp"
#include "tests/support/process.hpp"

namespace spillway::test {

using Mesh = std::vector<Triangle>;

// Each face is `cuts` by `cuts` squares, and face k is along axis k / 2. The normals point out.
Mesh box_mesh(glm::dvec3 min, glm::dvec3 max, int cuts = 1);
Mesh sphere_mesh(glm::dvec3 centre, double radius, int cuts);

Mesh operator+(Mesh mesh, const Mesh& more);
Mesh inside_out(Mesh mesh);
Mesh turned(Mesh mesh, glm::dvec3 centre, const glm::dquat& turn);
// Moves each corner of each triangle by itself, so that no two triangles meet exactly.
Mesh cracked(Mesh mesh, double width, std::mt19937& random);
Mesh with_random_normals(Mesh mesh, std::mt19937& random);
glm::dquat random_turn(std::mt19937& random);

std::string obj_text(const Mesh& mesh);

// A unit tank of 8,000 sites, full of water but for the obstacle in the OBJ text.
Model full_tank_around(const Scratch& folder, const std::string& obj, const std::string& more = "");

}  // namespace spillway::test
