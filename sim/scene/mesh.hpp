// A surface of triangles, from an STL or OBJ file.
#pragma once

#include <array>
#include <filesystem>
#include <glm/vec3.hpp>
#include <vector>

namespace spillway {

using Triangle = std::array<glm::dvec3, 3>;

// Throws Error if the file cannot be read, or is too large.
std::vector<Triangle> read_mesh(const std::filesystem::path& path);

// Also throws Error if its holes are so large that it has no inside.
std::vector<Triangle> read_closed_mesh(const std::filesystem::path& path);

}  // namespace spillway
