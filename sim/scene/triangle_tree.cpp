#include "sim/scene/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <optional>
#include <span>

namespace spillway {
namespace {

constexpr int kLeafSize = 8;

// From this many of its radii away, a node counts as one flat piece (Barill et al. 2018).
constexpr double kFarRadii = 3;

glm::dvec3 centroid_of(const Triangle& triangle) {
  return (triangle[0] + triangle[1] + triangle[2]) / 3.0;
}

// Van Oosterom and Strackee 1983.
double solid_angle(const Triangle& triangle, glm::dvec3 point) {
  const glm::dvec3 a = triangle[0] - point;
  const glm::dvec3 b = triangle[1] - point;
  const glm::dvec3 c = triangle[2] - point;
  const glm::dvec3 length(glm::length(a), glm::length(b), glm::length(c));
  const double denominator = length.x * length.y * length.z + glm::dot(a, b) * length.z +
                             glm::dot(b, c) * length.x + glm::dot(c, a) * length.y;
  return 2 * std::atan2(glm::dot(a, glm::cross(b, c)), denominator);
}

// Moller and Trumbore 1997. A ray through an edge hits both triangles, and never neither.
std::optional<double> distance_to(const Triangle& triangle, glm::dvec3 from, glm::dvec3 direction) {
  constexpr double kOverlap = 1e-9;
  const glm::dvec3 first = triangle[1] - triangle[0];
  const glm::dvec3 second = triangle[2] - triangle[0];
  const glm::dvec3 offset = from - triangle[0];
  const glm::dvec3 p = glm::cross(direction, second);
  const glm::dvec3 q = glm::cross(offset, first);
  const double scale = 1 / glm::dot(first, p);
  const double u = scale * glm::dot(offset, p);
  const double v = scale * glm::dot(direction, q);
  if (!(u >= -kOverlap && v >= -kOverlap && u + v <= 1 + kOverlap)) return std::nullopt;
  return scale * glm::dot(second, q);
}

}  // namespace

TriangleTree::TriangleTree(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  if (!triangles_.empty()) add_node(0, static_cast<int>(triangles_.size()));
}

// NOLINTNEXTLINE(misc-no-recursion): each level has half as many triangles
void TriangleTree::add_node(int first, int count) {
  const std::span<Triangle> own = std::span(triangles_).subspan(first, count);
  Node node{own[0][0], own[0][0], {}, {}};
  glm::dvec3 lowest_centroid = centroid_of(own[0]);
  glm::dvec3 highest_centroid = lowest_centroid;
  double total_area = 0;
  for (const Triangle& triangle : own) {
    for (const glm::dvec3 corner : triangle) {
      node.min = glm::min(node.min, corner);
      node.max = glm::max(node.max, corner);
    }
    const glm::dvec3 area = area_vector(triangle);
    const glm::dvec3 centroid = centroid_of(triangle);
    lowest_centroid = glm::min(lowest_centroid, centroid);
    highest_centroid = glm::max(highest_centroid, centroid);
    node.area += area;
    node.centre += glm::length(area) * centroid;
    total_area += glm::length(area);
  }
  node.centre = total_area > 0 ? node.centre / total_area : node.min;
  node.radius = glm::length(glm::max(node.max - node.centre, node.centre - node.min));

  const std::size_t index = nodes_.size();
  nodes_.push_back(node);
  if (count <= kLeafSize) {
    nodes_[index].first = first;
    nodes_[index].count = count;
  } else {
    const glm::dvec3 size = highest_centroid - lowest_centroid;
    int axis = size.x > size.y ? 0 : 1;
    if (size.z > size[axis]) axis = 2;
    const int half = count / 2;
    std::ranges::nth_element(own, own.begin() + half, {}, [axis](const Triangle& triangle) {
      return triangle[0][axis] + triangle[1][axis] + triangle[2][axis];
    });
    add_node(first, half);
    add_node(first + half, count - half);
  }
  nodes_[index].after = static_cast<int>(nodes_.size());
}

double TriangleTree::winding_number(glm::dvec3 point) const {
  double angle = 0;
  for (int index = 0; index < std::ssize(nodes_);) {
    const Node& node = nodes_[index];
    const glm::dvec3 offset = node.centre - point;
    const double distance = glm::length(offset);
    if (distance > kFarRadii * node.radius) {
      angle += glm::dot(node.area, offset) / (distance * distance * distance);
      index = node.after;
      continue;
    }
    for (const Triangle& triangle : std::span(triangles_).subspan(node.first, node.count))
      angle += solid_angle(triangle, point);
    ++index;
  }
  return angle / (4 * std::numbers::pi);
}

// Calls visit(triangle, distance) for each hit, in any order, for as long as it returns true.
template <class Visit>
void TriangleTree::trace(glm::dvec3 from, glm::dvec3 direction, double length, Visit visit) const {
  const glm::dvec3 inverse = 1.0 / (direction + 1e-300);  // finite, so that 0 times it is 0
  for (int index = 0; index < std::ssize(nodes_);) {
    const Node& node = nodes_[index];
    const glm::dvec3 to_min = (node.min - from) * inverse;
    const glm::dvec3 to_max = (node.max - from) * inverse;
    const glm::dvec3 enters = glm::min(to_min, to_max);
    const glm::dvec3 leaves = glm::max(to_min, to_max);
    if (std::max({enters.x, enters.y, enters.z, 0.0}) >
        std::min({leaves.x, leaves.y, leaves.z, length})) {
      index = node.after;
      continue;
    }
    for (const Triangle& triangle : std::span(triangles_).subspan(node.first, node.count)) {
      const std::optional<double> distance = distance_to(triangle, from, direction);
      if (distance && *distance > 0 && *distance <= length && !visit(triangle, *distance)) return;
    }
    ++index;
  }
}

std::vector<RayHit> TriangleTree::hits(glm::dvec3 from, glm::dvec3 direction, double length) const {
  std::vector<RayHit> all;
  trace(from, direction, length, [&](const Triangle& triangle, double distance) {
    all.push_back({distance, glm::normalize(area_vector(triangle))});
    return true;
  });
  std::ranges::sort(all, {}, &RayHit::distance);
  return all;
}

bool TriangleTree::blocks(glm::dvec3 from, glm::dvec3 direction) const {
  bool is_blocked = false;
  trace(from, direction, HUGE_VAL, [&](const Triangle& /*triangle*/, double /*distance*/) {
    is_blocked = true;
    return false;
  });
  return is_blocked;
}

}  // namespace spillway
