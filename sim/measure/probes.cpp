#include "sim/measure/probes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/reference/equations.hpp"

namespace spillway {
namespace {

// Wendland's, without its constant.
double weight_at(const Model& model, glm::dvec3 offset) {
  const double q = glm::length(model.wrapped(offset)) / model.support();
  return q < 1 ? std::pow(1 - q, 4) * (1 + 4 * q) : 0;
}

// The depth of all the water over and under the point, as a wire gauge measures it: the particles
// in a soft column, over the sites that one layer of the column has.
double height_at(const Model& model, std::span<const Particle> water, glm::dvec3 point) {
  const int vertical = model.vertical().axis;
  const glm::dvec3 level = 1.0 - glm::abs(model.vertical().up());
  glm::ivec3 home = model.site_of(point);
  glm::ivec3 reach = model.wall_layers() + glm::ivec3(1, model.dimension == 3 ? 1 : 0, 1);
  home[vertical] = reach[vertical] = 0;
  double layer = 0;
  for (int z = home.z - reach.z; z <= home.z + reach.z; ++z) {
    for (int y = home.y - reach.y; y <= home.y + reach.y; ++y) {
      for (int x = home.x - reach.x; x <= home.x + reach.x; ++x) {
        const glm::dvec3 site =
            model.wrapped(model.tank.min + (glm::dvec3(x, y, z) + 0.5) * model.pitch);
        if (model.tank.holds(site)) layer += weight_at(model, level * (site - point));
      }
    }
  }
  double column = 0;
  for (const Particle& particle : water) {
    column += weight_at(model, level * (glm::dvec3(particle.position) - point)) * model.density /
              (model.density + particle.density_offset);
  }
  return model.pitch[vertical] * column / layer;
}

// As at a wall: each neighbour's pressure, carried to the point's depth. It fades where less than a
// tenth of the support is wet, so that a passing drop does not read as a wave.
double pressure_at(const Model& model, const MotionSample& now, std::span<const Particle> water,
                   glm::dvec3 point) {
  double weights = 0;
  double pressures = 0;
  for (const Particle& particle : water) {
    const glm::dvec3 offset = model.wrapped(point - glm::dvec3(particle.position));
    const double weight = weight_at(model, offset);
    if (weight == 0) continue;
    weights += weight;
    pressures += weight * (model.pressure_at(particle.density_offset) +
                           (model.density + particle.density_offset) *
                               glm::dot(model.non_periodic_part(now.gravity), offset));
  }
  const double full =
      20 * model.density / (model.gradient_scale() * model.support() * model.support());
  return pressures / std::max(weights, 0.1 * full);
}

// All the water that a probe can feel. A box that crosses a periodic seam takes the whole axis.
Box reach_of(const Model& model, const MotionSample& now, const Probe& probe) {
  Box box{probe.position - model.centre, probe.position - model.centre};
  if (probe.quantity == Quantity::kForce) {
    const Sites& sites = model.obstacle_regions[probe.obstacle].bounds();
    const auto body = std::ranges::find(model.bodies, probe.obstacle, &Body::obstacle);
    box = model.box_of(sites, body != model.bodies.end() ? offset_of(*body, now) : glm::dvec3());
  }
  box = {box.min - 1.01 * model.support(), box.max + 1.01 * model.support()};
  for (int axis = 0; axis < 3; ++axis) {
    const bool crosses =
        box.min[axis] < model.tank.min[axis] || box.max[axis] > model.tank.max[axis];
    if ((model.period[axis] > 0 && crosses) ||
        (axis == model.vertical().axis && probe.quantity == Quantity::kHeight)) {
      box.min[axis] = -1e11;
      box.max[axis] = 1e11;
    }
  }
  return box;
}

}  // namespace

Probes::Probes(const Model& model) : walls_(model.probes.size()) {
  for (std::size_t k = 0; k < model.probes.size(); ++k) {
    const Probe& probe = model.probes[k];
    if (probe.quantity != Quantity::kForce) {
      columns_.push_back(probe.name + (probe.quantity == Quantity::kHeight ? "_m" : "_Pa"));
      continue;
    }
    for (const char axis : std::string_view(model.dimension == 3 ? "xyz" : "xy")) {
      columns_.push_back(
          fmt::format("{}_{}_{}", probe.name, axis, model.dimension == 3 ? "N" : "N_per_m"));
    }
    std::ranges::copy_if(
        wall_particles(model), std::back_inserter(walls_[k]), [&](const WallParticle& wall) {
          return model.obstacle_regions[probe.obstacle].holds(model.site_of(wall.rest));
        });
  }
}

std::vector<double> Probes::read(Solver& solver) const {
  const Model& model = solver.model();
  const double time = solver.progress().time;
  const MotionSample now = motion_at(model, time);
  std::vector<Box> boxes(model.probes.size());
  std::ranges::transform(model.probes, boxes.begin(),
                         [&](const Probe& probe) { return reach_of(model, now, probe); });
  const std::vector<Particle> gathered =
      boxes.empty() ? std::vector<Particle>() : solver.particles_in(boxes);

  std::vector<double> values;
  std::vector<Particle> water;
  for (std::size_t k = 0; k < boxes.size(); ++k) {
    const Probe& probe = model.probes[k];
    water.clear();
    std::ranges::copy_if(gathered, std::back_inserter(water),
                         [&](const Particle& p) { return boxes[k].holds(p.position); });
    if (probe.quantity == Quantity::kHeight)
      values.push_back(height_at(model, water, probe.position - model.centre));
    if (probe.quantity == Quantity::kPressure)
      values.push_back(pressure_at(model, now, water, probe.position - model.centre));
    if (probe.quantity != Quantity::kForce) continue;

    std::vector<reference::FluidParticle> drops(water.size());
    std::ranges::transform(water, drops.begin(), [&](const Particle& p) {
      return reference::to_fluid_particle(model, p);
    });
    const glm::dvec3 force = reference::force_on(model, drops, walls_[k], time);
    for (int axis = 0; axis < 3; axis += model.dimension == 3 ? 1 : 2)
      values.push_back(force[axis]);
  }
  return values;
}

glm::dvec3 velocity_at(const Model& model, std::span<const Particle> particles, glm::dvec3 point) {
  double weights = 0;
  glm::dvec3 velocities{};
  for (const Particle& particle : particles) {
    const double weight =
        particle.removed ? 0 : weight_at(model, glm::dvec3(particle.position) - point);
    weights += weight;
    velocities += weight * glm::dvec3(particle.velocity);
  }
  return velocities / weights;
}

}  // namespace spillway
