#include "sim/measure/probes.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/measure/gauges.hpp"
#include "sim/measure/totals.hpp"
#include "sim/reference/equations.hpp"
#include "sim/scene/poses.hpp"

namespace spillway {
namespace {

constexpr double kEverywhere = 1e11;

// Where the solids are when the probes are read.
struct Solids {
  double time;
  MotionSample motion;
  std::vector<BodyState> poses;
};

// The rigid body that a force or a moment is measured on, if it is one.
std::optional<std::size_t> rigid_body_of(const Model& model, const Probe& probe) {
  const Drive drive = probe.target == Target::kBody ? Drive::kFree : Drive::kScripted;
  for (std::size_t k = 0; k < model.rigid_bodies.size() && probe.target != Target::kTank; ++k) {
    if (model.rigid_bodies[k].drive == drive && model.rigid_bodies[k].source == probe.obstacle)
      return k;
  }
  return std::nullopt;
}

bool is_measured(const Model& model, const Probe& probe, const WallParticle& wall) {
  if (const auto body = rigid_body_of(model, probe)) return std::cmp_equal(wall.rigid_body, *body);
  const glm::ivec3 site = model.site_of(wall.rest);
  if (probe.target == Target::kObstacle)
    return wall.rigid_body < 0 && model.obstacle_regions[probe.obstacle].holds(site);
  if (wall.rigid_body >= 0) return model.rigid_bodies[wall.rigid_body].drive == Drive::kInlet;
  return std::ranges::none_of(model.obstacle_regions,
                              [&](const Voxels& v) { return v.holds(site); });
}

Box place_of(const Model& model, const Solids& solids, const Probe& probe) {
  if (probe.quantity == Quantity::kEnergy || probe.target == Target::kTank)
    return {glm::dvec3(-kEverywhere), glm::dvec3(kEverywhere)};
  if (probe.quantity == Quantity::kDischarge) {
    return {probe.section.min - model.centre - model.support(),
            probe.section.max - model.centre + model.support()};
  }
  if (!probe.is_load()) return {probe.position - model.centre, probe.position - model.centre};
  if (const auto body = rigid_body_of(model, probe)) {
    const glm::dvec3 centre = solids.poses[*body].position;
    const double radius = model.rigid_bodies[*body].shape->radius;
    return {centre - radius, centre + radius};
  }
  const auto mover = std::ranges::find(model.bodies, probe.obstacle, &Body::obstacle);
  return model.box_of(
      model.obstacle_regions[probe.obstacle].bounds(),
      mover != model.bodies.end() ? offset_of(*mover, solids.motion) : glm::dvec3());
}

// All the water that a probe can feel. A box that crosses a periodic seam takes the whole axis.
Box reach_of(const Model& model, const Solids& solids, const Probe& probe) {
  Box box = place_of(model, solids, probe);
  box = {box.min - 1.01 * model.support(), box.max + 1.01 * model.support()};
  const bool is_column =
      probe.quantity == Quantity::kHeight || probe.quantity == Quantity::kElevation;
  for (int axis = 0; axis < 3; ++axis) {
    const bool crosses =
        box.min[axis] < model.tank.min[axis] || box.max[axis] > model.tank.max[axis];
    if ((model.period[axis] > 0 && crosses) || (axis == model.vertical().axis && is_column)) {
      box.min[axis] = -kEverywhere;
      box.max[axis] = kEverywhere;
    }
  }
  return box;
}

std::vector<double> components(const Model& model, glm::dvec3 vector) {
  return model.dimension == 3 ? std::vector{vector.x, vector.y, vector.z}
                              : std::vector{vector.x, vector.z};
}

std::vector<double> read_load(const Model& model, const Solids& solids, const Probe& probe,
                              std::span<const WallParticle> walls, std::span<const Particle> water,
                              const Probes::IsInPart& is_in_part) {
  std::vector<reference::FluidParticle> fluid(water.size());
  std::ranges::transform(water, fluid.begin(),
                         [&](const Particle& p) { return reference::to_fluid_particle(model, p); });
  const bool is_body = probe.target == Target::kBody;
  const glm::dvec3 centre =
      is_body ? glm::dvec3(solids.poses[probe.obstacle].position) : probe.position - model.centre;
  glm::dvec3 force{};
  glm::dvec3 moment{};
  for (const reference::WallLoad& load :
       reference::loads_on(model, solids.time, fluid, with_poses(model, walls, solids.poses),
                           reference::Terms::kAll)) {
    if (!is_in_part(load.position)) continue;
    force += load.force;
    const glm::dvec3 arm = load.position - centre;
    moment += glm::cross(is_body ? model.wrapped(arm) : arm, load.force);
  }
  if (probe.quantity == Quantity::kForce) return components(model, force);
  return model.dimension == 3 ? components(model, moment) : std::vector{-moment.y};
}

std::vector<double> read_point(const Model& model, const Solids& solids, const Probe& probe,
                               std::span<const Particle> water) {
  const glm::dvec3 point = probe.position - model.centre;
  switch (probe.quantity) {
    case Quantity::kPressure:
      return {pressure_at(model, solids.motion, water, point)};
    case Quantity::kVelocity:
      return components(model, gauge_velocity_at(model, water, point));
    case Quantity::kElevation:
      return {elevation_at(model, water, point)};
    default:
      return {height_at(model, water, point)};
  }
}

// A discharge and an energy are sums over particles. The other values belong to a point.
std::vector<double> read_water(const Model& model, const Solids& solids, const Probe& probe,
                               std::vector<Particle>& water, const Probes::IsInPart& is_in_part) {
  if (probe.quantity != Quantity::kDischarge && probe.quantity != Quantity::kEnergy) {
    if (is_in_part(probe.position - model.centre)) return read_point(model, solids, probe, water);
    return std::vector<double>(columns_of(probe, model.dimension).size());
  }
  std::erase_if(water, [&](const Particle& particle) { return !is_in_part(particle.position); });
  if (probe.quantity == Quantity::kDischarge) {
    return {discharge_through(
        model, water, {probe.section.min - model.centre, probe.section.max - model.centre})};
  }
  // The part that has the tank's centre counts all bodies.
  const std::size_t bodies = is_in_part({}) ? model.free_bodies().size() : 0;
  const Energies sum = energies_of(model, water, std::span(solids.poses).first(bodies));
  return {sum.kinetic, sum.potential, sum.elastic, sum.total()};
}

}  // namespace

std::vector<ProbeColumn> columns_of(const Probe& probe, int dimension) {
  const std::string per_depth = dimension == 3 ? "" : "_per_m";
  const auto one_each = [&](const std::vector<std::string>& parts, const std::string& unit) {
    std::vector<ProbeColumn> columns;
    columns.reserve(parts.size());
    for (const std::string& part : parts) columns.push_back({probe.name + part, unit});
    return columns;
  };
  std::vector<std::string> axes = {"_x", "_y", "_z"};
  axes.resize(dimension);
  switch (probe.quantity) {
    case Quantity::kPressure:
      return {{probe.name, "Pa"}};
    case Quantity::kForce:
      return one_each(axes, "N" + per_depth);
    case Quantity::kVelocity:
      return one_each(axes, "m_per_s");
    case Quantity::kDischarge:
      return {{probe.name, fmt::format("m{}_per_s", dimension)}};
    case Quantity::kMoment:
      return one_each(dimension == 3 ? axes : std::vector<std::string>(1), "Nm" + per_depth);
    case Quantity::kEnergy:
      return one_each({"_kinetic", "_potential", "_elastic", "_total"}, "J" + per_depth);
    default:
      return {{probe.name, "m"}};
  }
}

std::vector<std::string> probe_columns(const Model& model) {
  std::vector<std::string> columns;
  for (const Probe& probe : model.probes) {
    for (const auto& [name, unit] : columns_of(probe, model.dimension))
      columns.push_back(fmt::format("{}_{}", name, unit));
  }
  return columns;
}

Probes::Probes(const Model& model) : columns_(probe_columns(model)), walls_(model.probes.size()) {
  for (std::size_t k = 0; k < model.probes.size(); ++k) {
    const Probe& probe = model.probes[k];
    if (!probe.is_load()) continue;
    std::ranges::copy_if(wall_particles(model), std::back_inserter(walls_[k]),
                         [&](const WallParticle& wall) { return is_measured(model, probe, wall); });
  }
}

std::vector<double> Probes::read(Solver& solver) const {
  return read_part(solver, [](glm::dvec3) { return true; });
}

std::vector<double> Probes::read_part(Solver& solver, const IsInPart& is_in_part) const {
  const Model& model = solver.model();
  if (model.probes.empty()) return {};
  const double time = solver.progress().time;
  const Solids solids{time, motion_at(model, time), poses_at(model, time, solver.bodies())};
  std::vector<Box> boxes(model.probes.size());
  std::ranges::transform(model.probes, boxes.begin(),
                         [&](const Probe& probe) { return reach_of(model, solids, probe); });
  const std::vector<Particle> gathered = solver.particles_in(boxes);

  std::vector<double> values;
  std::vector<Particle> water;
  for (std::size_t k = 0; k < boxes.size(); ++k) {
    const Probe& probe = model.probes[k];
    water.clear();
    std::ranges::copy_if(gathered, std::back_inserter(water),
                         [&](const Particle& p) { return boxes[k].holds(p.position); });
    std::ranges::copy(probe.is_load()
                          ? read_load(model, solids, probe, walls_[k], water, is_in_part)
                          : read_water(model, solids, probe, water, is_in_part),
                      std::back_inserter(values));
  }
  return values;
}

glm::dvec3 velocity_at(const Model& model, std::span<const Particle> particles, glm::dvec3 point) {
  double weights = 0;
  glm::dvec3 velocities{};
  for (const Particle& particle : particles) {
    const double weight =
        particle.removed ? 0 : kernel_weight(model, glm::dvec3(particle.position) - point);
    weights += weight;
    velocities += weight * glm::dvec3(particle.velocity);
  }
  return velocities / weights;
}

}  // namespace spillway
