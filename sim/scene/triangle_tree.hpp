// A bounding volume hierarchy over triangles. A question to it costs about the logarithm of their
// number.
#pragma once

#include <glm/geometric.hpp>

#include "sim/scene/mesh.hpp"

namespace spillway {

// Its length is the triangle's area. It points to the side from which the corners go anticlockwise.
inline glm::dvec3 area_vector(const Triangle& triangle) {
  return 0.5 * glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

struct RayHit {
  double distance = 0;
  glm::dvec3 normal{};  // a unit vector
};

class TriangleTree {
 public:
  explicit TriangleTree(std::vector<Triangle> triangles);

  // Not in the order in which they were given.
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

  // The generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013): the solid angle of
  // the surface, over 4 pi. It is 1 inside a closed surface whose normals point out, and 0 outside.
  // Near a hole it changes smoothly from one to the other.
  [[nodiscard]] double winding_number(glm::dvec3 point) const;

  // `direction` is a unit vector. The nearest hit comes first.
  [[nodiscard]] std::vector<RayHit> hits(glm::dvec3 from, glm::dvec3 direction,
                                         double length) const;
  [[nodiscard]] bool blocks(glm::dvec3 from, glm::dvec3 direction) const;

 private:
  // Nodes are stored depth first, so a node's first child is the node after it.
  struct Node {
    glm::dvec3 min;
    glm::dvec3 max;
    glm::dvec3 centre;  // of the area
    glm::dvec3 area;    // the sum of the area vectors
    double radius = 0;  // around the centre
    int first = 0;      // a leaf's triangles. Other nodes have none.
    int count = 0;
    int after = 0;  // the next node that is not below this one
  };

  void add_node(int first, int count);
  template <class Visit>
  void trace(glm::dvec3 from, glm::dvec3 direction, double length, Visit visit) const;

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace spillway
