#include "app/view/staging.hpp"

#include <algorithm>

#include "sim/scene/solid_places.hpp"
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

// As the solver has it.
render::Solid solid_of(const Model& model, const Voxels& voxels) {
  render::Solid solid;
  for (const Sites& sites : voxels.boxes()) {
    std::ranges::copy(render::box_solid(bounds_of(model, model.box_of(sites))),
                      std::back_inserter(solid));
  }
  return solid;
}

render::Solid solid_of_mesh(const Model& model, const Region& region) {
  const render::Bounds slice = bounds_of(model, {});
  render::Solid solid;
  for (const Triangle& triangle : *region.mesh) {
    const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    if (glm::length(normal) == 0) continue;
    for (const glm::dvec3 corner : triangle) {
      glm::vec3 position = region.origin - model.centre + corner;
      if (model.dimension == 2) position.y = std::copysign(slice.max.y, position.y);
      solid.push_back({position, glm::normalize(normal)});
    }
  }
  return solid;
}

// A free body is whole, and has its true size. The tank cuts an obstacle off.
render::Solid solid_of(const Model& model, const Region& region, const Voxels& voxels,
                       bool is_free) {
  const Box given{region.min - model.centre, region.max - model.centre};
  Box room = model.tank;
  if (model.open_top) room.max.z = model.bounds.max.z + model.spacing;
  if (is_free) room = {given.min - model.spacing, given.max + model.spacing};
  const glm::dvec3 origin = region.origin - model.centre;
  const auto radius = static_cast<float>(region.radius);
  if (region.shape == Shape::kBox && is_free) return render::box_solid(bounds_of(model, given));
  if (region.shape == Shape::kSphere)
    return render::sphere_solid(origin, radius, bounds_of(model, room));
  if (region.shape == Shape::kCylinder)
    return render::cylinder_solid(origin, origin + region.axis, radius, bounds_of(model, room));

  // A mesh that has to be cut cannot be closed again as simply.
  room = {room.min - model.spacing, room.max + model.spacing};
  const bool is_whole = region.mesh && (model.dimension == 3 || region.is_prism) &&
                        room.holds(given.min) && room.holds(given.max);
  return is_whole ? solid_of_mesh(model, region) : solid_of(model, voxels);
}

// A ball is red, a box is like wood, and any other body is yellow.
glm::vec3 colour_of(const Region& body) {
  if (body.shape == Shape::kSphere) return {0.93F, 0.25F, 0.2F};
  if (body.shape == Shape::kBox || body.turned_box) return {0.8F, 0.55F, 0.27F};
  return {1.0F, 0.8F, 0.15F};
}

}  // namespace

render::Bounds tank_of(const Model& model) {
  const glm::dvec3 flatten(1, model.dimension == 3 ? 1 : 0, 1);
  return {model.tank.min * flatten, model.tank.max * flatten};
}

render::Stage stage_of(const Model& model) {
  const Scene& scene = model.scene;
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
    stage.bodies.push_back(solid_of(model, scene.obstacles[k], model.obstacle_regions[k], false));
  for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
    stage.bodies.push_back(solid_of(model, scene.bodies[k].region, model.body_regions[k], true));
    stage.colours.push_back(colour_of(scene.bodies[k].region));
  }
  return stage;
}

render::Posture posture_of(const Solver& solver, glm::dvec2 tilt) {
  const Model& model = solver.model();
  const double time = solver.progress().time;
  const Placement placement(model, time);
  render::Posture posture;
  for (int axis = 0; axis < 3; ++axis)
    posture.tank[axis] = glm::vec4(placement.turned(glm::dmat3(1)[axis]), 0);
  posture.tank[3] = glm::vec4(placement.position({}) - model.centre, 1);
  posture.tank = glm::mat4(glm::mat3(glm::transpose(tilt_of(tilt)))) * posture.tank;
  for (const SolidPlace& place : solid_places(model, time, solver.bodies())) {
    posture.bodies.emplace_back(place.offset);
    posture.turns.emplace_back(glm::mat4_cast(place.turn))[3] =
        glm::vec4(place({}) - place.offset, 1);
  }
  return posture;
}

}  // namespace spillway::app
