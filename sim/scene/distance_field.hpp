// The signed distance to a solid's surface, stored on a grid. It is negative inside the solid.
#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <vector>

#include "sim/scene/voxels.hpp"

namespace spillway {

struct Clearance {
  double distance = 1e30;
  glm::dvec3 normal{};  // a unit vector that points out of the solid; zero where there is none
};

// Trilinear interpolation between the distances at the nodes of a grid. `place` counts in nodes.
Clearance interpolated_clearance(glm::dvec3 place, glm::dvec3 pitch, int dimension,
                                 const std::function<double(glm::ivec3 node)>& distance_at);

struct DistanceField {
  glm::dvec3 corner{};  // the first node
  glm::dvec3 pitch{};
  glm::ivec3 count{};         // of nodes. A 2D field has one along y.
  std::vector<float> values;  // x runs fastest

  // Outside the grid, the distance is huge.
  [[nodiscard]] Clearance at(glm::dvec3 point) const;
};

// The grid reaches two nodes further than `half_size` from zero.
DistanceField sampled_distances(glm::dvec3 half_size, double spacing, int dimension,
                                const std::function<double(glm::dvec3)>& distance_at);

// From the centres of the sites, and exact to three sites from the surface. `zero` is where the
// centre of site (0, 0, 0) lies.
DistanceField distances_to_sites(const Sites& bounds, glm::dvec3 zero, glm::dvec3 pitch,
                                 int dimension, const std::function<bool(glm::ivec3)>& is_solid);

}  // namespace spillway
