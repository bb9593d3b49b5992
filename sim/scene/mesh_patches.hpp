// Which side of each triangle is the outside. Files often have that wrong, in part or everywhere.
#pragma once

#include <span>

#include "sim/scene/mesh.hpp"

namespace spillway {

// Triangles that are joined by edges where exactly two of them meet. Their normals agree.
struct Patch {
  std::vector<Triangle> triangles;
  bool is_closed = false;
  bool is_hidden = false;  // it cannot be seen from far away

  void flip();
};

// The normals point out of the solid, and so into a cavity. Repeated triangles, and those with no
// area, are left out.
std::vector<Patch> outward_patches(const std::vector<Triangle>& mesh);

// The edges that no other triangle runs back along. A closed surface has none.
using Edge = std::array<glm::dvec3, 2>;
std::vector<Edge> open_edges(std::span<const Triangle> triangles);

double area_of(std::span<const Triangle> triangles);

// Points that are spread evenly over the area, and the same on every call.
struct SurfacePoint {
  glm::dvec3 position;
  glm::dvec3 normal;
};
std::vector<SurfacePoint> points_on(std::span<const Triangle> triangles, int count);

}  // namespace spillway
