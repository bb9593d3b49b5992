#include "sim/drop.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "sim/scene/prisms.hpp"
#include "sim/scene/solid_places.hpp"

namespace spillway {
namespace {

// Half of its length, width and height, in units of its size.
glm::dvec3 half_size_of(DropShape shape) {
  return shape == DropShape::kBoat ? glm::dvec3(1.2, 0.5, 0.5) : glm::dvec3(0.5);
}

// `centre` is in the scene's coordinates.
FreeBody make_body(DropShape shape, glm::dvec3 centre, double size, const Scene& scene) {
  const glm::dvec3 half = size * half_size_of(shape);
  FreeBody body{Region(centre - half, centre + half), 0.45 * scene.density};
  if (shape == DropShape::kBall) {
    body.region.shape = Shape::kSphere;
    body.region.origin = centre;
    body.region.radius = half.x;
    body.density = 0.25 * scene.density;
  }
  if (shape == DropShape::kBoat) {
    // A hull with a cabin. Its centre of mass is low, so it floats upright.
    std::vector<glm::dvec2> outline = {{-1.05, -0.5}, {0.7, -0.5}, {1.2, 0.1},   {0.2, 0.05},
                                       {0.05, 0.5},   {-0.7, 0.5}, {-0.7, 0.05}, {-1.2, 0.05}};
    for (glm::dvec2& corner : outline) corner *= size;
    body.region = region_of_mesh(polygon_prism(outline, -half.y, half.y), centre);
    body.density = 0.3 * scene.density;
    body.centre_of_mass = centre - glm::dvec3(0.05, 0, 0.4) * size;
  }
  if (scene.dimension == 2) {
    body.region.min.y = body.region.max.y = 0;
    body.locked_axes.y = body.locked_angles.x = body.locked_angles.z = true;
  }
  body.region.name = fmt::format("{}{}", kDropShapeNames.at(static_cast<std::size_t>(shape)),
                                 scene.bodies.size() + 1);
  body.is_dropped = true;
  return body;
}

struct Below {
  double top;  // of the water and the solids
  std::int64_t particles = 0;
  bool has_solid = false;
};

// What lies under a footprint. Spray counts too, so the body starts clear of all water.
Below below(const Model& model, const State& state, const Box& footprint) {
  Below found{model.tank.min.z};
  const auto covers = [&](const Box& box) {
    return box.min.x <= footprint.max.x && box.max.x >= footprint.min.x &&
           box.min.y <= footprint.max.y && box.max.y >= footprint.min.y;
  };
  for (const Particle& particle : state.particles) {
    if (particle.removed || !covers({particle.position, particle.position})) continue;
    found.top = std::max<double>(found.top, particle.position.z);
    ++found.particles;
  }
  const auto add_solid = [&](const Box& box) {
    if (covers(box)) found = {std::max(found.top, box.max.z), found.particles, true};
  };
  const std::vector<SolidPlace> places = solid_places(model, state.progress.time, state.bodies);
  for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k)
    add_solid(model.box_of(model.obstacle_regions[k].bounds(), places[k].offset));
  for (std::size_t k = 0; k < state.bodies.size(); ++k) {
    const glm::dvec3 centre = state.bodies[k].position;
    const double radius = model.rigid_bodies[k].shape->radius;
    add_solid({centre - radius, centre + radius});
  }
  return found;
}

// The middle of the tank is tried first. The first place with water and no solid below is taken,
// or else the first with room.
std::optional<glm::dvec3> place_for(const Model& model, const State& state, glm::dvec3 half) {
  std::optional<glm::dvec3> with_room;
  for (const double share : {0.0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75, -0.95, 0.95}) {
    glm::dvec3 centre(share * (model.tank.max.x - half.x - model.spacing), 0, 0);
    const Below found =
        below(model, state, {centre - half - model.spacing, centre + half + model.spacing});
    const double highest = model.open_top ? HUGE_VAL : model.tank.max.z - half.z - model.spacing;
    centre.z = std::min(found.top + 2.5 * half.z, highest);
    if (centre.z - half.z < found.top + model.spacing) continue;
    if (found.particles > 0 && !found.has_solid) return centre;
    if (!with_room) with_room = centre;
  }
  return with_room;
}

}  // namespace

Scene with_dropped_body(const Model& model, const State& state, DropShape shape) {
  Scene scene = model.scene;
  if (!model.is_leapfrog())
    throw bad_input("Bodies need the leapfrog, and this run uses Adams-Bashforth.");
  if (scene.bodies.size() == kMostFreeBodies)
    throw bad_input("{} bodies are the limit. Reset removes those that were dropped.",
                    kMostFreeBodies);
  const glm::dvec3 room = model.tank.max - model.tank.min;
  const double narrowest = std::min({room.x / 2, room.z, model.dimension == 3 ? room.y : room.z});
  const double size = std::min(std::max(0.22 * narrowest, 1.6 * model.support()), 0.5 * narrowest);
  const std::optional<glm::dvec3> place = place_for(model, state, size * half_size_of(shape));
  if (!place || size < 2 * model.spacing)
    throw bad_input("There is no room for a body above the water. Try again when it is calmer.");

  scene.bodies.push_back(make_body(shape, *place + model.centre, size, scene));
  scene.sound_speed = model.sound_speed;
  scene.has_default_integrator = scene.is_built_in = false;
  scene.classic_viscosity.reset();
  return scene;
}

void add_new_bodies(const Model& model, State& state) {
  const std::vector<BodyState> first = initial_bodies(model);
  state.bodies.insert(state.bodies.end(), first.begin() + std::ssize(state.bodies), first.end());
}

}  // namespace spillway
