#include "sim/scene/mesh_solid.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/failure.hpp"
#include "sim/scene/mesh_patches.hpp"

namespace spillway {
namespace {

// A cube that lacks half of a face is under this, and one that lacks a whole face is over it.
constexpr double kMostOpenness = 0.085;

template <class Wanted>
std::vector<Triangle> triangles_of(const std::vector<Patch>& patches, Wanted wanted) {
  std::vector<Triangle> triangles;
  for (const Patch& patch : patches) {
    if (wanted(patch)) std::ranges::copy(patch.triangles, std::back_inserter(triangles));
  }
  return triangles;
}

// The winding number steps by exactly 1 across the surface, so it can be read on the surface.
double openness_of(const std::vector<Triangle>& triangles) {
  constexpr int kPoints = 512;
  if (open_edges(triangles).empty()) return 0;
  const TriangleTree tree(triangles);
  double sum = 0;
  for (const SurfacePoint& point : points_on(triangles, kPoints))
    sum += std::abs(std::remainder(tree.winding_number(point.position), 1.0));
  return sum / kPoints;
}

void turn_upward(Patch& patch, Vertical vertical) {
  double upward = 0;
  for (const Triangle& triangle : patch.triangles)
    upward += glm::dot(area_vector(triangle), vertical.up());
  if (upward < 0) patch.flip();
}

// Terrain faces up. It either covers much of the floor, or it ends at the floor and the walls.
bool is_terrain(const std::vector<Triangle>& sheet, const Surroundings& around) {
  const glm::dvec3 up = around.vertical.up();
  const Box& tank = around.tank;
  double covered = 0;
  for (const Triangle& triangle : sheet) covered += glm::dot(area_vector(triangle), up);
  if (covered < 0.1 * area_of(sheet)) return false;
  const glm::dvec3 size = tank.max - tank.min;
  if (covered > 0.5 * size.x * size.y * size.z / size[around.vertical.axis]) return true;

  Box clear_of_walls{tank.min + 0.02 * size, tank.max - 0.02 * size};
  (around.vertical.sign > 0 ? clear_of_walls.max : clear_of_walls.min)[around.vertical.axis] =
      around.vertical.sign * HUGE_VAL;
  double length = 0;
  double length_in_the_open = 0;
  for (const auto& [from, to] : open_edges(sheet)) {
    length += glm::distance(from, to);
    if (clear_of_walls.holds(0.5 * (from + to))) length_in_the_open += glm::distance(from, to);
  }
  return length_in_the_open < 0.4 * length;
}

// Adds sides down from the sheet's open edges, and a base far below the floor.
void close_below(std::vector<Triangle>& sheet, const Surroundings& around) {
  const auto [axis, sign] = around.vertical;
  const Box bounds = bounds_of(sheet);
  const double low = std::min(bounds.min[axis], around.tank.min[axis]);
  const double high = std::max(bounds.max[axis], around.tank.max[axis]);
  const auto on_base = [&](glm::dvec3 point) {
    point[axis] = sign > 0 ? low - (high - low) : high + (high - low);
    return point;
  };
  const glm::dvec3 middle = on_base(0.5 * (bounds.min + bounds.max));
  for (const auto& [from, to] : open_edges(sheet)) {
    sheet.push_back({to, from, on_base(from)});
    sheet.push_back({to, on_base(from), on_base(to)});
    sheet.push_back({on_base(to), on_base(from), middle});
  }
}

Error no_inside(const std::vector<Triangle>& open, const std::string& name) {
  const std::vector<Edge> edges = open_edges(open);
  if (edges.empty()) return bad_input("The mesh '{}' has no area, so it has no inside.", name);
  const glm::dvec3 at = edges[0][0];
  return bad_input(
      "The mesh '{}' is not closed: {} edges have a triangle on one side only, one of them at "
      "({:g}, {:g}, {:g}) after scale and rotation. The opening is too large for the mesh to have "
      "an inside. Close it, or give the surface a thickness. Terrain may stay open if it faces up "
      "and reaches the tank's walls.",
      name, edges.size(), at.x, at.y, at.z);
}

}  // namespace

Box bounds_of(const std::vector<Triangle>& triangles) {
  Box bounds{glm::dvec3(HUGE_VAL), glm::dvec3(-HUGE_VAL)};
  for (const Triangle& triangle : triangles) {
    for (const glm::dvec3 corner : triangle)
      bounds = {glm::min(bounds.min, corner), glm::max(bounds.max, corner)};
  }
  return bounds;
}

std::shared_ptr<const MeshSolid> solid_of(const Region& region) {
  if (region.solid) return region.solid;
  return std::make_shared<const MeshSolid>(solid_of_mesh(*region.mesh, region.name));
}

MeshSolid solid_of_mesh(const std::vector<Triangle>& mesh, const std::string& name,
                        const std::optional<Surroundings>& surroundings) {
  std::vector<Patch> patches = outward_patches(mesh);
  if (patches.empty()) throw no_inside({}, name);
  std::vector<Triangle> closed =
      triangles_of(patches, [](const Patch& patch) { return patch.is_closed; });
  std::erase_if(patches, [](const Patch& patch) { return patch.is_closed; });
  const auto joined_with = [&](const std::vector<Triangle>& more) {
    std::ranges::copy(more, std::back_inserter(closed));
    return TriangleTree(std::move(closed));
  };

  // A hidden patch may help to close the surface, or may only divide a solid into two rooms.
  const auto all = [](const Patch& /*patch*/) { return true; };
  const std::vector<Triangle> open = triangles_of(patches, all);
  const std::vector<Triangle> seen =
      triangles_of(patches, [](const Patch& patch) { return !patch.is_hidden; });
  const double of_all = openness_of(open);
  const double of_seen = seen.size() == open.size() ? of_all : openness_of(seen);
  const bool needs_hidden = of_all < of_seen + 0.02;
  if (const double openness = needs_hidden ? of_all : of_seen; openness < kMostOpenness) {
    return {joined_with(needs_hidden ? open : seen),
            openness > 0 ? std::optional(openness) : std::nullopt};
  }

  if (surroundings) {
    for (Patch& patch : patches) turn_upward(patch, surroundings->vertical);
    if (std::vector<Triangle> sheet = triangles_of(patches, all);
        is_terrain(sheet, *surroundings)) {
      close_below(sheet, *surroundings);
      return {joined_with(sheet)};
    }
  }
  if (area_of(closed) < area_of(seen)) throw no_inside(open, name);
  return {joined_with({}), std::nullopt, seen};
}

}  // namespace spillway
