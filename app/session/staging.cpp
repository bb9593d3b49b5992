#include "app/session/staging.hpp"

#include <algorithm>

#include "sim/scene/walls.hpp"
#include "sim/touch.hpp"

namespace spillway::app {
namespace {

// In 2D a solid is a thin slice, in front of the particles.
render::Bounds bounds_of(const Model& model, Box box) {
  if (model.dimension == 2) {
    box.max.y = 1e-4 * (model.tank.max.x - model.tank.min.x);
    box.min.y = -box.max.y;
  }
  return {box.min, box.max};
}

// As the solver has it: a box for each run along z, joined along y where they are alike.
render::Solid solid_of(const Model& model, const Voxels& voxels) {
  render::Solid solid;
  const auto add = [&](glm::ivec3 low, glm::ivec3 high) {
    const Box box = model.box_of({low, high});
    std::ranges::copy(render::box_solid(bounds_of(model, box)), std::back_inserter(solid));
  };
  const auto [low, high] = voxels.bounds();
  if (voxels.is_box()) add(low, high);
  for (int x = low.x; x < high.x && !voxels.is_box(); ++x) {
    for (int y = low.y, end = y; y < high.y; y = end) {
      while (end < high.y && std::ranges::equal(voxels.column(x, end), voxels.column(x, y))) ++end;
      for (const Run run : voxels.column(x, y)) add({x, y, run.x}, {x + 1, end, run.y});
    }
  }
  return solid;
}

render::Solid solid_of(const Model& model, const Region& region, const Voxels& voxels) {
  Box room = model.tank;
  if (model.open_top) room.max.z = model.bounds.max.z + model.spacing;
  const glm::dvec3 origin = region.origin - model.centre;
  const auto radius = static_cast<float>(region.radius);
  if (region.shape == Shape::kSphere)
    return render::sphere_solid(origin, radius, bounds_of(model, room));
  if (region.shape == Shape::kCylinder)
    return render::cylinder_solid(origin, origin + region.axis, radius, bounds_of(model, room));

  // A mesh that has to be cut cannot be closed again as simply.
  room = {room.min - model.spacing, room.max + model.spacing};
  if (!region.mesh || model.dimension == 2 || !room.holds(region.min - model.centre) ||
      !room.holds(region.max - model.centre))
    return solid_of(model, voxels);
  render::Solid solid;
  for (const Triangle& triangle : *region.mesh) {
    const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    if (glm::length(normal) == 0) continue;
    for (const glm::dvec3 corner : triangle)
      solid.push_back({origin + corner, glm::normalize(normal)});
  }
  return solid;
}

}  // namespace

render::Bounds tank_of(const Model& model) {
  const glm::dvec3 flatten(1, model.dimension == 3 ? 1 : 0, 1);
  return {model.tank.min * flatten, model.tank.max * flatten};
}

render::Stage stage_of(const Scene& scene, const Model& model) {
  // In 3D the spheres overlap, or one would see through the water along the lattice.
  const double diameter = model.spacing * (model.dimension == 3 ? 1.3 : 1.05);
  render::Stage stage{tank_of(model),
                      model.open_top,
                      {},
                      static_cast<float>(diameter),
                      static_cast<std::size_t>(model.fluid_count),
                      {},
                      static_cast<float>(model.spacing)};
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k)
    stage.bodies.push_back(solid_of(model, scene.obstacles[k], model.obstacle_regions[k]));
  return stage;
}

render::Posture posture_of(const Model& model, double time, glm::dvec2 tilt) {
  const Placement placement(model, time);
  render::Posture posture;
  for (int axis = 0; axis < 3; ++axis)
    posture.tank[axis] = glm::vec4(placement.turned(glm::dmat3(1)[axis]), 0);
  posture.tank[3] = glm::vec4(placement.position({}) - model.centre, 1);
  posture.tank = glm::mat4(glm::mat3(glm::transpose(tilt_of(tilt)))) * posture.tank;
  for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k)
    posture.bodies.emplace_back(obstacle_offset(model, k, time));
  return posture;
}

}  // namespace spillway::app
