#include "sim/scene/mesh_patches.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <numbers>
#include <numeric>

#include "sim/scene/triangle_tree.hpp"

namespace spillway {
namespace {

// Files repeat a corner for each of its triangles. Corners with equal coordinates get one number.
std::vector<glm::ivec3> number_corners(std::span<const Triangle> triangles) {
  std::vector<std::pair<std::array<double, 3>, int>> corners;
  corners.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (const glm::dvec3 corner : triangle)
      corners.push_back({{corner.x, corner.y, corner.z}, static_cast<int>(corners.size())});
  }
  std::ranges::sort(corners);
  std::vector<glm::ivec3> numbers(triangles.size());
  int number = 0;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    if (k > 0 && corners[k].first != corners[k - 1].first) ++number;
    numbers[corners[k].second / 3][corners[k].second % 3] = number;
  }
  return numbers;
}

// One side of one triangle.
struct HalfEdge {
  std::pair<int, int> ends;  // the lower number first
  int triangle = 0;
  int side = 0;
  int direction = 0;  // 1 if the triangle runs from the lower number to the higher, else -1
};

// Calls visit() with all the half-edges of one edge, for each edge.
template <class Visit>
void for_each_edge(std::span<const Triangle> triangles, Visit visit) {
  const std::vector<glm::ivec3> numbers = number_corners(triangles);
  std::vector<HalfEdge> halves;
  halves.reserve(3 * triangles.size());
  for (int triangle = 0; triangle < std::ssize(numbers); ++triangle) {
    for (int side = 0; side < 3; ++side) {
      const int from = numbers[triangle][side];
      const int to = numbers[triangle][(side + 1) % 3];
      if (from != to) halves.push_back({std::minmax(from, to), triangle, side, from < to ? 1 : -1});
    }
  }
  std::ranges::sort(halves, {}, &HalfEdge::ends);
  for (auto first = halves.begin(); first != halves.end();) {
    const auto last = std::find_if(first, halves.end(),
                                   [&](const HalfEdge& half) { return half.ends != first->ends; });
    visit(std::span<const HalfEdge>(first, last));
    first = last;
  }
}

std::vector<Triangle> distinct_triangles(const std::vector<Triangle>& mesh) {
  std::vector<std::pair<std::array<int, 3>, std::size_t>> keys;
  for (const glm::ivec3 numbers : number_corners(mesh)) {
    keys.push_back({{numbers.x, numbers.y, numbers.z}, keys.size()});
    std::ranges::sort(keys.back().first);
  }
  std::ranges::sort(keys);
  std::vector<Triangle> distinct;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto& [corners, index] = keys[k];
    const bool repeats = k > 0 && corners == keys[k - 1].first;
    if (!repeats && corners[0] != corners[1] && corners[1] != corners[2])
      distinct.push_back(mesh[index]);
  }
  return distinct;
}

struct FoundPatch {
  Patch patch;
  double area = 0;
  double agreement = 0;  // the area whose normals are as in the file, less the area of the rest
  int seen_side = 0;     // 1 or -1 if clearly the front or the back is seen from far away

  void flip() {
    patch.flip();
    agreement = -agreement;
    seen_side = -seen_side;
  }
};

// Two triangles agree if they run along their common edge in opposite directions.
std::vector<FoundPatch> find_patches(const std::vector<Triangle>& triangles) {
  std::vector<glm::ivec3> neighbor(triangles.size(), glm::ivec3(-1));
  std::vector<glm::ivec3> agrees(triangles.size());  // 1 or -1
  for_each_edge(triangles, [&](std::span<const HalfEdge> halves) {
    for (std::size_t k = 0; k < 2 && halves.size() == 2; ++k) {
      neighbor[halves[k].triangle][halves[k].side] = halves[1 - k].triangle;
      agrees[halves[k].triangle][halves[k].side] = -halves[0].direction * halves[1].direction;
    }
  });

  std::vector<FoundPatch> patches;
  std::vector<int> sign(triangles.size());  // 0 until a patch has the triangle
  for (int seed = 0; seed < std::ssize(triangles); ++seed) {
    if (sign[seed] != 0) continue;
    FoundPatch& found = patches.emplace_back();
    sign[seed] = 1;
    for (std::vector<int> waiting = {seed}; !waiting.empty();) {
      const int index = waiting.back();
      waiting.pop_back();
      Triangle& triangle = found.patch.triangles.emplace_back(triangles[index]);
      if (sign[index] < 0) std::swap(triangle[1], triangle[2]);
      const double area = glm::length(area_vector(triangle));
      found.area += area;
      found.agreement += sign[index] * area;
      for (int side = 0; side < 3; ++side) {
        const int next = neighbor[index][side];
        if (next < 0 || sign[next] != 0) continue;
        sign[next] = sign[index] * agrees[index][side];
        waiting.push_back(next);
      }
    }
    found.patch.is_closed = open_edges(found.patch.triangles).empty();
  }
  std::erase_if(patches, [](const FoundPatch& found) { return found.area == 0; });
  return patches;
}

// Multiples of these, without their whole part, fill a square evenly (Roberts 2018).
glm::dvec2 point_in_square(int k) {
  return glm::fract(0.5 + (k + 1.0) * glm::dvec2(0.7548776662466927, 0.5698402909980532));
}

glm::dvec3 direction_on_sphere(int k) {
  const glm::dvec2 point = point_in_square(7 * k + 3);
  const double height = 2 * point.x - 1;
  const double angle = 2 * std::numbers::pi * point.y;
  const double radius = std::sqrt(1 - height * height);
  return {radius * std::cos(angle), radius * std::sin(angle), height};
}

// The outside is the side from which more rays escape (Takayama et al. 2014).
void look_from_outside(FoundPatch& found, const TriangleTree& tree, int rays, double clearance) {
  // A few rays escape through small holes too.
  constexpr double kLeastShare = 0.03;
  int front = 0;
  int back = 0;
  int k = 0;
  for (const auto& [position, normal] : points_on(found.patch.triangles, rays)) {
    const glm::dvec3 ray = glm::normalize(1.01 * normal + direction_on_sphere(k++));
    front += tree.blocks(position + clearance * normal, ray) ? 0 : 1;
    back += tree.blocks(position - clearance * normal, -ray) ? 0 : 1;
  }
  found.patch.is_hidden = std::max(front, back) <= 2 + kLeastShare * rays;
  if (found.patch.is_hidden) return;
  if (front > 2 * back) found.seen_side = 1;
  if (back > 2 * front) found.seen_side = -1;
}

double signed_volume(std::span<const Triangle> triangles) {
  double volume = 0;
  for (const Triangle& triangle : triangles)
    volume += glm::dot(triangle[0] - triangles[0][0], area_vector(triangle)) / 3;
  return volume;
}

}  // namespace

void Patch::flip() {
  for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

std::vector<Patch> outward_patches(const std::vector<Triangle>& mesh) {
  constexpr double kRaysInAll = 8192;
  constexpr int kFewestRays = 16;  // for a patch
  std::vector<Triangle> triangles = distinct_triangles(mesh);
  std::vector<FoundPatch> patches = find_patches(triangles);
  const double area = area_of(triangles);
  const TriangleTree tree(std::move(triangles));
#pragma omp parallel for schedule(dynamic, 64) if (patches.size() > 1000)
  for (FoundPatch& found : patches) {
    const int rays = kFewestRays + static_cast<int>(kRaysInAll * found.area / area);
    look_from_outside(found, tree, rays, 1e-7 * std::sqrt(area));
  }

  double seen_area = 0;
  double seen_agreement = 0;
  for (FoundPatch& found : patches) {
    if (found.seen_side == 0) continue;
    if (found.seen_side < 0) found.flip();
    seen_area += found.area;
    seen_agreement += found.agreement;
  }
  // The rest follow the file, which may be inside out as a whole. If its normals are in no order,
  // a closed surface inside another one is a cavity.
  const bool file_has_order = std::abs(seen_agreement) > 0.5 * seen_area;
  std::vector<Patch> outward;
  for (FoundPatch& found : patches) {
    if (found.seen_side == 0) {
      const bool is_cavity = found.patch.is_closed && found.patch.is_hidden && !file_has_order;
      if (is_cavity ? signed_volume(found.patch.triangles) > 0
                    : (found.agreement < 0) != (seen_agreement < 0))
        found.flip();
    }
    outward.push_back(std::move(found.patch));
  }
  return outward;
}

std::vector<Edge> open_edges(std::span<const Triangle> triangles) {
  std::vector<Edge> edges;
  for_each_edge(triangles, [&](std::span<const HalfEdge> halves) {
    int surplus = 0;
    for (const HalfEdge& half : halves) surplus += half.direction;
    for (const HalfEdge& half : halves) {
      if (half.direction * surplus <= 0) continue;
      const Triangle& triangle = triangles[half.triangle];
      edges.push_back({triangle.at(half.side), triangle.at((half.side + 1) % 3)});
      surplus -= half.direction;
    }
  });
  return edges;
}

double area_of(std::span<const Triangle> triangles) {
  return std::accumulate(triangles.begin(), triangles.end(), 0.0,
                         [](double sum, const Triangle& triangle) {
                           return sum + glm::length(area_vector(triangle));
                         });
}

std::vector<SurfacePoint> points_on(std::span<const Triangle> triangles, int count) {
  const double area_for_each = area_of(triangles) / count;
  std::vector<SurfacePoint> points;
  double area_so_far = 0;
  for (const Triangle& triangle : triangles) {
    const auto& [a, b, c] = triangle;
    area_so_far += glm::length(area_vector(triangle));
    while ((static_cast<double>(points.size()) + 0.5) * area_for_each < area_so_far) {
      glm::dvec2 uv = point_in_square(static_cast<int>(points.size()));
      if (uv.x + uv.y > 1) uv = 1.0 - uv;
      points.push_back(
          {a + uv.x * (b - a) + uv.y * (c - a), glm::normalize(area_vector(triangle))});
    }
  }
  return points;
}

}  // namespace spillway
