#include "sim/reference/equations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "sim/reference/point_index.hpp"

namespace spillway::reference {
namespace {

constexpr double kGamma = 7;

double tait_constant(const Model& model) {
  return model.density * model.sound_speed * model.sound_speed / kGamma;
}

double tait_pressure(const Model& model, double density) {
  return tait_constant(model) * (std::pow(density / model.density, kGamma) - 1);
}

double tait_density(const Model& model, double pressure) {
  return model.density * std::pow(pressure / tait_constant(model) + 1, 1 / kGamma);
}

double wendland_norm(const Model& model) {
  const double h = model.smoothing_length;
  return model.dimension == 2 ? 7 / (4 * std::numbers::pi * h * h)
                              : 21 / (16 * std::numbers::pi * h * h * h);
}

// W(r) and dW/dr, for r < 2h.
double wendland(const Model& model, double r) {
  const double q = r / model.smoothing_length;
  const double u = 1 - q / 2;
  return wendland_norm(model) * u * u * u * u * (2 * q + 1);
}

double wendland_slope(const Model& model, double r) {
  const double q = r / model.smoothing_length;
  const double u = 1 - q / 2;
  return -5 * q * u * u * u * wendland_norm(model) / model.smoothing_length;
}

// A fluid or wall particle, as its neighbours see it.
struct Body {
  glm::dvec3 position;
  glm::dvec3 velocity;
  double density;
  double pressure;
};

void wet(const Model& model, Body& wall, const std::vector<Body>& bodies, const PointIndex& fluid) {
  double weights = 0;
  double pressures = 0;
  glm::dvec3 moments{};
  fluid.for_points_near(wall.position, [&](std::size_t f) {
    const glm::dvec3 r = wall.position - bodies[f].position;
    const double w = wendland(model, glm::length(r));
    weights += w;
    pressures += bodies[f].pressure * w;
    moments += bodies[f].density * r * w;
  });
  const double pressure =
      weights > 0 ? (pressures + glm::dot(model.gravity, moments)) / weights : 0;
  wall.pressure = std::max(pressure, 0.0);
  wall.density = tait_density(model, wall.pressure);
}

void add_pair(const Model& model, const Body& a, const Body& b, Rates& rates) {
  const glm::dvec3 r = a.position - b.position;
  const double distance = glm::length(r);
  if (distance == 0) return;
  const glm::dvec3 gradient = wendland_slope(model, distance) * r / distance;
  const glm::dvec3 v = a.velocity - b.velocity;
  const double h = model.smoothing_length;
  const double c = model.sound_speed;
  const double mean_density = (a.density + b.density) / 2;

  double viscosity = 0;
  if (glm::dot(v, r) < 0) {
    const double mu = h * glm::dot(v, r) / (distance * distance + 0.01 * h * h);
    viscosity = -model.artificial_viscosity * c * mu / mean_density;
  }
  const double pressure =
      a.pressure / (a.density * a.density) + b.pressure / (b.density * b.density);
  rates.acceleration -= model.mass * (pressure + viscosity) * gradient;

  const double hydrostatic = model.density * glm::dot(model.gravity, r) / (c * c);
  const glm::dvec3 psi = 2 * (a.density - b.density - hydrostatic) * r / (distance * distance);
  rates.density_rate += model.mass * glm::dot(v, gradient);
  rates.density_rate +=
      model.density_diffusion * h * c * glm::dot(psi, gradient) * model.mass / mean_density;
}

}  // namespace

Drop to_drop(const Model& model, const Particle& particle) {
  return {particle.position,
          particle.velocity,
          model.density + particle.density_offset,
          {particle.acceleration, particle.density_rate},
          particle.removed};
}

Particle to_particle(const Model& model, const Drop& drop) {
  if (drop.removed) return {.removed = true};
  return {drop.position,
          static_cast<float>(drop.density - model.density),
          drop.velocity,
          false,
          drop.last_rates.acceleration,
          static_cast<float>(drop.last_rates.density_rate)};
}

std::vector<Rates> rates_of(const Model& model, std::span<const Drop> fluid,
                            std::span<const glm::vec3> walls, std::span<const std::size_t> wanted) {
  std::vector<Body> bodies;
  bodies.reserve(fluid.size() + walls.size());
  PointIndex fluid_index(2 * model.smoothing_length);
  PointIndex wall_index(2 * model.smoothing_length);
  for (const Drop& drop : fluid) {
    if (!drop.removed) fluid_index.insert(drop.position, bodies.size());
    bodies.push_back(
        {drop.position, drop.velocity, drop.density, tait_pressure(model, drop.density)});
  }
  for (const glm::vec3 position : walls) {
    wall_index.insert(position, bodies.size());
    bodies.push_back({position, {}, model.density, 0});
  }

#pragma omp parallel for schedule(dynamic, 64) if (bodies.size() > 2000)
  for (std::size_t w = fluid.size(); w < bodies.size(); ++w) {
    wet(model, bodies[w], bodies, fluid_index);
  }

  std::vector<Rates> all(wanted.size());
#pragma omp parallel for schedule(dynamic, 64) if (bodies.size() > 2000)
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    if (fluid[wanted[k]].removed) continue;
    const Body& self = bodies[wanted[k]];
    Rates rates{model.gravity, 0};
    const auto add = [&](std::size_t other) { add_pair(model, self, bodies[other], rates); };
    fluid_index.for_points_near(self.position, add);
    wall_index.for_points_near(self.position, add);
    all[k] = rates;
  }
  return all;
}

Move move(const Model& model, const Drop& drop, const Rates& rates, const Progress& progress) {
  // Adams-Bashforth's weights for unequal steps. The first step is Euler's.
  const double dt = progress.dt;
  const double ratio = progress.previous_dt > 0 ? dt / progress.previous_dt : 0;
  const double now = dt * (1 + ratio * model.lead());
  const double before = -dt * ratio * model.lead();

  Move result{drop};
  Drop& next = result.drop;
  next.velocity += now * rates.acceleration + before * drop.last_rates.acceleration;
  next.density += now * rates.density_rate + before * drop.last_rates.density_rate;
  next.last_rates = rates;
  if (!(glm::length(next.velocity) < kSpeedLimit * model.sound_speed &&
        next.density > 0.5 * model.density && next.density < 1.5 * model.density)) {
    return {drop, false, true};
  }

  next.position += dt * (drop.velocity + next.velocity) / 2.0;
  if (distance_to_solids(model, next.position) == 0) {
    result.blocked = true;
    const glm::dvec3 target = next.position;
    next.position = drop.position;
    for (int axis = 0; axis < 3; ++axis) {
      next.position[axis] = target[axis];
      if (distance_to_solids(model, next.position) == 0) {
        next.position[axis] = drop.position[axis];
        next.velocity[axis] = 0;
      }
    }
  }
  next.removed = next.position.x < model.bounds.min.x || next.position.x > model.bounds.max.x ||
                 next.position.y < model.bounds.min.y || next.position.y > model.bounds.max.y;
  return result;
}

double time_step(const Model& model, double top_speed, double top_acceleration) {
  const double h = model.smoothing_length;
  const double stiffest = std::max(1.0, model.artificial_viscosity + 4 * model.density_diffusion);
  const double acoustic = h / (stiffest * model.sound_speed + top_speed);
  return model.courant * std::min(acoustic, std::sqrt(h / top_acceleration));
}

double distance_to_solids(const Model& model, glm::dvec3 point) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Box& box : model.solids) {
    nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
  }
  return nearest;
}

}  // namespace spillway::reference
