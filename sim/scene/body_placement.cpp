#include "sim/scene/body_placement.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "sim/scene/body_shapes.hpp"
#include "sim/scene/poses.hpp"
#include "sim/scene/warnings.hpp"

namespace spillway {
namespace {

std::string label_of_body(const Scene& scene, std::size_t index) {
  return label_of("body", index, scene.bodies[index].region.name);
}

RigidBody make_free_body(const Scene& scene, const Model& model, std::size_t index) {
  const FreeBody& given = scene.bodies[index];
  const MassProperties uniform = mass_properties_of(given.region, scene.dimension);
  RigidBody body{Drive::kFree, index, given.centre_of_mass.value_or(uniform.centre) - model.centre};
  body.shape = fitted_shape(model, given.region, body.home);
  if (!body.shape) body.shape = lattice_shape(model, model.body_regions[index], body.home);
  if (uniform.volume == 0 || body.shape->particles.empty()) {
    throw bad_input("{} of '{}' is too thin to hold a particle at spacing {:g}.{}",
                    label_of_body(scene, index), scene.name, scene.spacing,
                    unit_hint(given.region, scene));
  }
  body.mass = given.mass.value_or(given.density * uniform.volume);
  body.inertia = body.mass / uniform.volume * uniform.inertia;
  if (given.inertia) {
    body.inertia = glm::dmat3(0);
    for (int axis = 0; axis < 3; ++axis) body.inertia[axis][axis] = (*given.inertia)[axis];
  }
  for (const int axis : scene.axes()) {
    if (scene.periodic[axis] && 2 * body.shape->radius + 3 * model.support() > model.period[axis]) {
      throw bad_input(
          "{} of '{}' is too large for the tank's periodic axis: it would touch itself.",
          label_of_body(scene, index), scene.name);
    }
  }
  return body;
}

// Where the body is deepest in a wall, an obstacle, or one of the other bodies.
Clearance deepest_overlap(const Model& model, const RigidBody& body,
                          std::span<const RigidBody> others) {
  Clearance deepest;
  const auto add = [&](const Clearance& found) {
    if (found.distance < deepest.distance) deepest = found;
  };
  for (const glm::vec3 particle : body.shape->particles) {
    const glm::dvec3 point = body.home + glm::dvec3(particle);
    add(clearance_from_walls(model, point));
    for (const Body& mover : model.bodies) add(clearance_from_mover(model, mover, {}, point));
    for (const RigidBody& other : others)
      add(clearance_from_body(model, other, {other.home}, point));
  }
  return deepest;
}

// An upright box takes the place of whole columns of water, so the gap can be wider on one side
// than on the other. The gaps would stay, and the box would lean. This horizontal shift makes them
// equal.
glm::dvec3 shift_to_equal_gaps(const Model& model, std::size_t index) {
  const FreeBody& given = model.scene.bodies[index];
  const Sites& sites = model.body_regions[index].bounds();
  const auto is_wet = [&](const Voxels& water) {
    return !Sites{glm::max(sites.min, water.bounds().min), glm::min(sites.max, water.bounds().max)}
                .empty();
  };
  if (given.region.shape != Shape::kBox || std::ranges::none_of(model.fluid_regions, is_wet))
    return {};
  const glm::dvec3 middle_of_sites =
      model.centre + model.tank.min + 0.5 * glm::dvec3(sites.min + sites.max) * model.pitch;
  glm::dvec3 shift{};
  for (const int axis : model.scene.axes()) {
    if (axis == model.vertical().axis || given.locked_axes[axis]) continue;
    shift[axis] = middle_of_sites[axis] - 0.5 * (given.region.min[axis] + given.region.max[axis]);
  }
  return glm::clamp(shift, -0.5 * model.pitch, 0.5 * model.pitch);
}

// The lattice can move an obstacle's face by half a spacing, into a body that only touches it in
// the scene. The contact force would throw such a body away, so it starts outside instead.
void separate(const Model& model, RigidBody& body, std::span<const RigidBody> others) {
  const glm::dvec3 given = body.home;
  const glm::dvec3 free_axes(glm::not_(model.scene.bodies[body.source].locked_axes));
  const double touching = 0.5 * model.spacing;
  body.home += shift_to_equal_gaps(model, body.source);
  Clearance deepest = deepest_overlap(model, body, others);
  for (int round = 0; round < 8 && deepest.distance < 0.98 * touching; ++round) {
    body.home += (touching - deepest.distance) * deepest.normal * free_axes;
    deepest = deepest_overlap(model, body, others);
  }
  body.start_shift = body.home - given;
  if (deepest.distance < 0.2 * touching || glm::length(body.start_shift) > 3 * touching) {
    throw bad_input(
        "{} of '{}' starts inside the tank's wall, an obstacle or another body. Move it, or make "
        "it smaller.",
        label_of_body(model.scene, body.source), model.name);
  }
}

// The outermost layer of particles stands for the surface.
double added_mass_ratio_of(const Model& model, const RigidBody& body) {
  glm::dvec3 along{};
  glm::dvec3 about{};
  const BodyShape& shape = *body.shape;
  for (std::size_t k = 0; k < shape.particles.size(); ++k) {
    if (shape.distances.at(shape.particles[k]).distance < -model.spacing) continue;
    const glm::dvec3 normal = shape.normals[k];
    const glm::dvec3 lever = glm::cross(glm::dvec3(shape.particles[k]), normal);
    // A plate of one layer has no normal, and water on both sides.
    along += normal == glm::dvec3() ? glm::dvec3(2) : normal * normal;
    about += lever * lever;
  }
  double most = 0;
  for (int axis = 0; axis < 3; ++axis)
    most = std::max({most, along[axis] / body.mass, about[axis] / body.inertia[axis][axis]});
  return most * model.density * model.smoothing_length *
         std::pow(model.spacing, model.dimension - 1);
}

RigidBody make_scripted_body(const Model& model, std::size_t obstacle, int motion) {
  const Motion& script = model.motions[motion];
  const glm::dvec3 home = script.pivot - model.centre;
  // Water that a flap pushes away must not be sent into the tank's side walls.
  std::optional<int> along;
  for (int axis = 0; axis < 3; ++axis) along = std::abs(script.axis[axis]) > 0.99 ? axis : along;
  if (along == 2) along.reset();
  return {Drive::kScripted, obstacle, home,
          lattice_shape(model, model.obstacle_regions[obstacle], home, along), motion};
}

}  // namespace

void place_rigid_bodies(const Scene& scene, Model& model) {
  std::vector<RigidBody>& all = model.rigid_bodies;
  int motion = 0;
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    if (scene.obstacles[k].turns()) all.push_back(make_scripted_body(model, k, motion));
    motion += scene.obstacles[k].motion ? 1 : 0;
  }
  for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
    RigidBody body = make_free_body(scene, model, k);
    if (!scene.bodies[k].is_dropped) separate(model, body, all);
    model.added_mass_ratio = std::max(model.added_mass_ratio, added_mass_ratio_of(model, body));
    const Box& box = scene.bodies[k].region;
    if (std::ranges::all_of(scene.axes(), [&](int axis) {
          return box.max[axis] - box.min[axis] < 1.5 * model.support();
        })) {
      model.warnings.push_back(fmt::format(
          "{} is under {:.3g} m across, which is too small for spacing {:.4g} m. Its motion will "
          "be only roughly right.",
          label_of_body(scene, k), 1.5 * model.support(), model.spacing));
    }
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(k), std::move(body));
  }
}

}  // namespace spillway
