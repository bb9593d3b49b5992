#include "sim/scene/prisms.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "sim/scene/mesh_solid.hpp"

namespace spillway {
namespace {

// Positive if the path from a over b to c turns left.
double left_turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool crosses_itself(const std::vector<glm::dvec2>& corners) {
  const std::size_t count = corners.size();
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const glm::dvec2 a = corners[i];
      const glm::dvec2 b = corners[(i + 1) % count];
      const glm::dvec2 c = corners[j];
      const glm::dvec2 d = corners[j + 1];
      if (left_turn(a, b, c) * left_turn(a, b, d) < 0 &&
          left_turn(c, d, a) * left_turn(c, d, b) < 0)
        return true;
    }
  }
  return false;
}

// Ear clipping (Meisters 1975): a triangle that holds no other corner is cut off, again and again.
// The corners go anticlockwise. The result is empty if no such triangle is left.
std::vector<std::array<glm::dvec2, 3>> triangulated(std::vector<glm::dvec2> corners) {
  std::vector<std::array<glm::dvec2, 3>> triangles;
  for (std::size_t k = 0, tries = 0; corners.size() > 2;) {
    if (++tries > corners.size()) return {};
    k %= corners.size();
    const glm::dvec2 a = corners[(k + corners.size() - 1) % corners.size()];
    const glm::dvec2 b = corners[k];
    const glm::dvec2 c = corners[(k + 1) % corners.size()];
    const auto is_inside = [&](glm::dvec2 p) {
      return p != a && p != b && p != c && left_turn(a, b, p) >= 0 && left_turn(b, c, p) >= 0 &&
             left_turn(c, a, p) >= 0;
    };
    if (corners.size() > 3 &&
        (left_turn(a, b, c) <= 0 || std::ranges::any_of(corners, is_inside))) {
      ++k;
      continue;
    }
    triangles.push_back({a, b, c});
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(k));
    tries = 0;
  }
  return triangles;
}

}  // namespace

std::vector<Triangle> polygon_prism(std::vector<glm::dvec2> corners, double low, double high) {
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  if (corners.size() > 1 && corners.back() == corners.front()) corners.pop_back();
  double twice_area = 0;
  for (std::size_t k = 2; k < corners.size(); ++k)
    twice_area += left_turn(corners[0], corners[k - 1], corners[k]);
  if (twice_area == 0 || crosses_itself(corners)) return {};
  if (twice_area < 0) std::ranges::reverse(corners);

  const auto front = [&](glm::dvec2 p) { return glm::dvec3(p.x, low, p.y); };
  const auto back = [&](glm::dvec2 p) { return glm::dvec3(p.x, high, p.y); };
  std::vector<Triangle> mesh;
  for (const auto& [a, b, c] : triangulated(corners)) {
    mesh.push_back({front(a), front(b), front(c)});
    mesh.push_back({back(c), back(b), back(a)});
  }
  for (std::size_t k = 0; k < corners.size() && !mesh.empty(); ++k) {
    const glm::dvec2 from = corners[k];
    const glm::dvec2 to = corners[(k + 1) % corners.size()];
    mesh.push_back({front(from), back(from), back(to)});
    mesh.push_back({front(from), back(to), front(to)});
  }
  return mesh;
}

std::vector<Triangle> box_mesh(const TurnedBox& box) {
  const glm::dvec3 half = box.half_size;
  std::vector<Triangle> mesh =
      polygon_prism({{-half.x, -half.z}, {half.x, -half.z}, {half.x, half.z}, {-half.x, half.z}},
                    -half.y, half.y);
  for (Triangle& triangle : mesh) {
    for (glm::dvec3& corner : triangle) corner = box.turn * corner;
  }
  return mesh;
}

Region region_of_mesh(std::vector<Triangle> mesh, glm::dvec3 origin) {
  const Box bounds = bounds_of(mesh);
  Region region(origin + bounds.min, origin + bounds.max);
  region.shape = Shape::kMesh;
  region.origin = origin;
  region.is_prism = true;
  region.solid = std::make_shared<const MeshSolid>(MeshSolid{TriangleTree(mesh)});
  region.mesh = std::make_shared<const std::vector<Triangle>>(std::move(mesh));
  return region;
}

}  // namespace spillway
