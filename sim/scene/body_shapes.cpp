#include "sim/scene/body_shapes.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "sim/scene/shapes.hpp"

namespace spillway {
namespace {

// A simple solid around zero. A cylinder's axis is z.
struct SimpleSolid {
  Shape shape = Shape::kBox;
  glm::dvec3 half_size{};  // of a round solid, x is the radius
  glm::dquat turn{1, 0, 0, 0};
  glm::dvec3 centre{};  // in the scene's coordinates

  [[nodiscard]] double distance(glm::dvec3 p) const {
    if (shape == Shape::kSphere) return glm::length(p) - half_size.x;
    if (shape == Shape::kCylinder) p = {std::hypot(p.x, p.y), 0, p.z};
    glm::dvec3 outside = glm::abs(p) - half_size;
    if (shape == Shape::kCylinder || half_size.y == 0) outside.y = -HUGE_VAL;
    return glm::length(glm::max(outside, 0.0)) +
           std::min(std::max({outside.x, outside.y, outside.z}), 0.0);
  }
};

std::optional<SimpleSolid> simple_solid_of(const Region& region, int dimension) {
  const glm::dvec3 in_plane(1, dimension - 2, 1);
  const glm::dvec3 middle = 0.5 * (region.min + region.max);
  const glm::dquat straight(1, 0, 0, 0);
  if (const auto& box = region.turned_box)
    return SimpleSolid{Shape::kBox, box->half_size * in_plane, box->turn, middle};
  if (region.shape == Shape::kMesh) return std::nullopt;
  if (region.shape != Shape::kCylinder)
    return SimpleSolid{region.shape, region.max - middle, straight, middle};
  const glm::dvec3 half(region.radius, region.radius, 0.5 * glm::length(region.axis));
  const glm::dvec3 axis = glm::normalize(region.axis.z < 0 ? -region.axis : region.axis);
  return SimpleSolid{dimension == 3 ? Shape::kCylinder : Shape::kBox, half * in_plane,
                     glm::dquat(glm::dvec3(0, 0, 1), axis), middle};
}

// The centres of the equal parts, about one spacing long, into which a length is divided.
std::vector<double> centres_along(double from, double to, double spacing) {
  std::vector<double> centres(std::max(std::lround((to - from) / spacing), 1L));
  for (int k = 0; k < std::ssize(centres); ++k)
    centres[k] = from + (to - from) * (k + 0.5) / static_cast<double>(centres.size());
  return centres;
}

// A ring has an even number of points, so that it is symmetric about both of its axes.
void add_ring(double radius, double height, double arc, std::vector<glm::dvec3>& points) {
  for (const double angle : centres_along(0, std::numbers::pi, arc / radius)) {
    const glm::dvec3 point(radius * std::cos(angle), radius * std::sin(angle), height);
    points.insert(points.end(), {point, point * glm::dvec3(1, -1, 1)});
  }
}

// In a round solid, the arcs are chosen so that each particle stands for a cube of the spacing.
std::vector<glm::dvec3> points_in_disc(double radius, double spacing) {
  std::vector<glm::dvec3> points;
  const std::vector<double> radii = centres_along(0, radius, spacing);
  for (const double r : radii) add_ring(r, 0, spacing * spacing / (2 * radii[0]), points);
  return points;
}

std::vector<glm::dvec3> points_in_ball(double radius, double spacing) {
  std::vector<glm::dvec3> points;
  const std::vector<double> radii = centres_along(0, radius, spacing);
  for (const double r : radii) {
    const std::vector<double> angles = centres_along(0, std::numbers::pi, spacing / r);
    const double arc = std::pow(spacing, 3) / (2 * radii[0] * 2 * angles[0] * r);
    for (const double angle : angles)
      add_ring(r * std::sin(angle), r * std::cos(angle), arc, points);
  }
  return points;
}

std::vector<glm::dvec3> points_in(const SimpleSolid& solid, double spacing, int dimension) {
  const glm::dvec3 half = solid.half_size;
  if (solid.shape == Shape::kSphere && dimension == 3) return points_in_ball(half.x, spacing);
  std::vector<glm::dvec3> layer;
  if (solid.shape == Shape::kBox) {
    for (const double y : centres_along(-half.y, half.y, spacing)) {
      for (const double x : centres_along(-half.x, half.x, spacing)) layer.emplace_back(x, y, 0);
    }
  } else {
    layer = points_in_disc(half.x, spacing);
  }
  if (solid.shape == Shape::kSphere) {
    for (glm::dvec3& point : layer) std::swap(point.y, point.z);
    return layer;
  }
  std::vector<glm::dvec3> points;
  for (const double z : centres_along(-half.z, half.z, spacing)) {
    for (const glm::dvec3 point : layer) points.emplace_back(point.x, point.y, z);
  }
  return points;
}

}  // namespace

// The shape is laid on a fine lattice of its own, and each run of sites is a thin box.
MassProperties mass_properties_of(const Region& region, int dimension) {
  const Sites all{{}, dimension == 3 ? glm::ivec3(200, 200, 20000) : glm::ivec3(4000, 1, 20000)};
  glm::dvec3 pitch = (region.max - region.min) / glm::dvec3(all.max);
  if (dimension == 2) pitch.y = 1;
  const Voxels voxels = region.shape == Shape::kBox
                            ? Voxels(all)
                            : sites_in_shape(region, dimension, region.min, pitch, all);
  const glm::dvec3 in_plane(1, dimension - 2, 1);
  double volume = 0;
  glm::dvec3 first_moment{};
  glm::dmat3 second_moment(0);
  for (int k = 0; k < all.max.x * all.max.y; ++k) {
    const glm::ivec2 foot(k % all.max.x, k / all.max.x);
    for (const Run run : voxels.column(foot.x, foot.y)) {
      const glm::dvec3 size = pitch * glm::dvec3(1, 1, run.y - run.x);
      const glm::dvec3 centre = in_plane * (pitch * glm::dvec3(foot, run.x) + 0.5 * size);
      const double part = size.x * size.y * size.z;
      volume += part;
      first_moment += part * centre;
      second_moment += part * glm::outerProduct(centre, centre);
      for (int axis = 0; axis < 3; ++axis)
        second_moment[axis][axis] += part * in_plane[axis] * size[axis] * size[axis] / 12;
    }
  }
  if (volume == 0) return {};
  const glm::dvec3 centre = first_moment / volume;
  second_moment -= volume * glm::outerProduct(centre, centre);
  const glm::dmat3 trace(second_moment[0][0] + second_moment[1][1] + second_moment[2][2]);
  return {volume, region.min + centre, dimension == 3 ? trace - second_moment : trace};
}

std::shared_ptr<const BodyShape> fitted_shape(const Model& model, const Region& region,
                                              glm::dvec3 home) {
  const std::optional<SimpleSolid> solid = simple_solid_of(region, model.dimension);
  if (!solid) return nullptr;
  const glm::dvec3 centre = solid->centre - model.centre - home;
  BodyShape shape;
  for (const glm::dvec3 point : points_in(*solid, model.spacing, model.dimension)) {
    if (-solid->distance(point) < model.support())
      shape.particles.emplace_back(centre + solid->turn * point);
  }
  shape.distances = sampled_distances(
      0.5 * (region.max - region.min), model.spacing, model.dimension,
      [&](glm::dvec3 node) { return solid->distance(glm::conjugate(solid->turn) * node); });
  shape.distances.corner += centre;
  return finished_shape(std::move(shape));
}

std::shared_ptr<const BodyShape> lattice_shape(const Model& model, const Voxels& voxels,
                                               glm::dvec3 home, std::optional<int> open_axis) {
  const glm::dvec3 zero = model.tank.min + 0.5 * model.pitch - home;
  const Sites& bounds = voxels.bounds();
  BodyShape shape;
  const Voxels shell = voxels.shell(model.wall_layers());
  for (int y = bounds.min.y; y < bounds.max.y; ++y) {
    for (int x = bounds.min.x; x < bounds.max.x; ++x) {
      for (const Run run : shell.column(x, y)) {
        for (int z = run.x; z < run.y; ++z)
          shape.particles.emplace_back(zero + glm::dvec3(x, y, z) * model.pitch);
      }
    }
  }
  const glm::ivec3 last = model.room().max - 1;
  shape.distances =
      distances_to_sites(bounds, zero, model.pitch, model.dimension, [&](glm::ivec3 site) {
        if (open_axis) site[*open_axis] = std::clamp(site[*open_axis], 0, last[*open_axis]);
        return voxels.holds(site);
      });
  return finished_shape(std::move(shape));
}

std::shared_ptr<const BodyShape> finished_shape(BodyShape shape) {
  shape.bounds = {glm::dvec3(HUGE_VAL), glm::dvec3(-HUGE_VAL)};
  for (const glm::dvec3 particle : shape.particles) {
    shape.bounds = {glm::min(shape.bounds.min, particle), glm::max(shape.bounds.max, particle)};
    shape.radius = std::max(shape.radius, glm::length(particle));
    if (!shape.distances.values.empty())
      shape.normals.emplace_back(shape.distances.at(particle).normal);
  }
  return std::make_shared<const BodyShape>(std::move(shape));
}

}  // namespace spillway
