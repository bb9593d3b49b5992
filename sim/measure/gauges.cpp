#include "sim/measure/gauges.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

namespace spillway {
namespace {

// Calls visit(particle, depth) with the depth of water that each particle adds to a soft column
// through the point: its weight, over that of the sites in one layer of the column.
template <class Visit>
void for_column(const Model& model, std::span<const Particle> water, glm::dvec3 point,
                Visit visit) {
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
        if (model.tank.holds(site)) layer += kernel_weight(model, level * (site - point));
      }
    }
  }
  for (const Particle& particle : water) {
    const double weight = kernel_weight(model, level * (glm::dvec3(particle.position) - point));
    const double volume = model.density / (model.density + particle.density_offset);
    if (weight > 0) visit(particle, model.pitch[vertical] * volume * weight / layer);
  }
}

// The weighted mean of value_of(particle, offset to the point).
template <class Value, class ValueOf>
Value faded_mean(const Model& model, std::span<const Particle> water, glm::dvec3 point,
                 ValueOf value_of) {
  double weights = 0;
  Value sum{};
  for (const Particle& particle : water) {
    const glm::dvec3 offset = model.wrapped(point - glm::dvec3(particle.position));
    const double weight = kernel_weight(model, offset);
    if (weight == 0) continue;
    weights += weight;
    sum += weight * value_of(particle, offset);
  }
  const double full =
      20 * model.density / (model.gradient_scale() * model.support() * model.support());
  return sum / std::max(weights, 0.1 * full);
}

}  // namespace

double kernel_weight(const Model& model, glm::dvec3 offset) {
  const double q = glm::length(model.wrapped(offset)) / model.support();
  return q < 1 ? std::pow(1 - q, 4) * (1 + 4 * q) : 0;
}

double height_at(const Model& model, std::span<const Particle> water, glm::dvec3 point) {
  double height = 0;
  for_column(model, water, point, [&](const Particle&, double depth) { height += depth; });
  return height;
}

// The column is cut into slices. The surface lies in or just above the highest slice that is half
// full. The water from a few slices below that one is then added up.
double elevation_at(const Model& model, std::span<const Particle> water, glm::dvec3 point) {
  const glm::dvec3 up = model.vertical().up();
  const double slice = 2 * model.spacing;
  const double floor = std::min(glm::dot(up, model.tank.min), glm::dot(up, model.tank.max));
  std::map<int, double> fill;
  for_column(model, water, point, [&](const Particle& particle, double depth) {
    const double place =
        std::max((glm::dot(up, glm::dvec3(particle.position)) - floor) / slice - 0.5, 0.0);
    fill[static_cast<int>(place)] += (1 - glm::fract(place)) * depth / slice;
    fill[static_cast<int>(place) + 1] += glm::fract(place) * depth / slice;
  });
  int top = 0;
  for (const auto& [index, share] : fill) top = share >= 0.4 ? index : top;
  int base = top;
  while (base > top - 2 && fill[base - 1] > 0.8) --base;
  double slices = base;
  for (int k = base; k <= top + 2; ++k) slices += fill[k];
  return floor + slices * slice - glm::dot(up, point);
}

// As at a wall: each neighbour's pressure, carried to the point's depth.
double pressure_at(const Model& model, const MotionSample& now, std::span<const Particle> water,
                   glm::dvec3 point) {
  return faded_mean<double>(model, water, point, [&](const Particle& particle, glm::dvec3 offset) {
    return model.pressure_at(particle.density_offset) +
           (model.density + particle.density_offset) *
               glm::dot(model.non_periodic_part(now.gravity), offset);
  });
}

glm::dvec3 gauge_velocity_at(const Model& model, std::span<const Particle> water,
                             glm::dvec3 point) {
  return faded_mean<glm::dvec3>(model, water, point, [](const Particle& particle, glm::dvec3) {
    return glm::dvec3(particle.velocity);
  });
}

double discharge_through(const Model& model, std::span<const Particle> water, const Box& section) {
  int axis = 0;
  for (const int other : model.scene.axes())
    axis = section.min[other] == section.max[other] ? other : axis;
  // Beyond the tank's sides there is no water to count, so the mean is taken further in.
  const double reach = std::min(model.support(), model.tank.max[axis]);
  const double limit = model.tank.max[axis] - (model.period[axis] > 0 ? 0 : reach);
  const double middle = std::clamp(section.min[axis], -limit, limit);
  double flow = 0;
  for (const Particle& particle : water) {
    glm::dvec3 across{};
    across[axis] = particle.position[axis] - middle;
    glm::dvec3 foot = particle.position;
    foot[axis] = section.min[axis];
    if (!section.holds(foot)) continue;
    flow += particle.velocity[axis] * std::max(1 - glm::length(model.wrapped(across)) / reach, 0.0);
  }
  return model.mass / model.density * flow / reach;
}

}  // namespace spillway
