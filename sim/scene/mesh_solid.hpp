// The solid that a mesh stands for. A point is inside it where the winding number is over a half.
#pragma once

#include <string>

#include "sim/scene/scene.hpp"
#include "sim/scene/triangle_tree.hpp"

namespace spillway {

struct MeshSolid {
  TriangleTree surface;  // its normals point out
  // How far the winding number is from a whole number, on average over the parts that have holes:
  // 0 for hairline cracks, and 0.5 for a flat sheet. Unset if the surface is closed.
  std::optional<double> openness = {};
  std::vector<Triangle> sheets = {};  // parts with no inside, such as a fin on a hull
};

// Where a mesh stands, in its own coordinates. Open terrain needs this.
struct Surroundings {
  Box tank;
  Vertical vertical;
};

// Throws Error if no part of the mesh has an inside.
MeshSolid solid_of_mesh(const std::vector<Triangle>& mesh, const std::string& name,
                        const std::optional<Surroundings>& surroundings = {});

// A region that a program has made itself may have a mesh but no solid yet.
std::shared_ptr<const MeshSolid> solid_of(const Region& region);

Box bounds_of(const std::vector<Triangle>& triangles);

}  // namespace spillway
