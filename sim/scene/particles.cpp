#include "sim/scene/particles.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <span>

namespace spillway {
namespace {

glm::vec3 position_of(const Model& model, glm::ivec3 site) {
  return {model.tank.min + (glm::dvec3(site) + 0.5) * model.pitch};
}

// Follows a site's column through touching fluid regions, to its bottom and its surface.
Sites water_column(const Model& model, glm::ivec3 site) {
  Sites column{site, site + 1};
  for (bool grew = true; grew;) {
    grew = false;
    for (const Sites& region : model.fluid_regions) {
      const bool touches = region.min.z <= column.max.z && region.max.z >= column.min.z;
      const bool extends = region.min.z < column.min.z || region.max.z > column.max.z;
      if (region.covers_column(site.x, site.y) && touches && extends) {
        column.min.z = std::min(column.min.z, region.min.z);
        column.max.z = std::max(column.max.z, region.max.z);
        grew = true;
      }
    }
  }
  return column;
}

// How many sites of water press on this one.
double depth_of(const Model& model, glm::ivec3 site) {
  const Sites column = water_column(model, site);
  const auto bears_site = [&](const Sites& obstacle) {
    return obstacle.covers_column(site.x, site.y) && obstacle.max.z >= column.min.z &&
           obstacle.max.z <= site.z;
  };
  const bool rests = column.min.z == 0 || std::ranges::any_of(model.obstacle_regions, bears_site);
  return rests ? column.max.z - (site.z + 0.5) : 0;
}

// Calls visit(index, site) for every site, from several threads.
template <class Visit>
void for_each_site(const SiteSet& set, Visit visit) {
  std::int64_t first = 0;
  for (const Sites& box : set.boxes()) {
    const glm::ivec3 size = box.max - box.min;
    const std::int64_t layer = std::int64_t{size.x} * size.y;
#pragma omp parallel for if (layer * size.z > 100000)
    for (int z = 0; z < size.z; ++z) {
      std::int64_t index = first + z * layer;
      for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) visit(index++, box.min + glm::ivec3(x, y, z));
      }
    }
    first += layer * size.z;
  }
}

}  // namespace

State initial_state(const Model& model) {
  State state;
  const double h = model.smoothing_length;
  state.progress.dt =
      static_cast<float>(model.courant * std::min(h / model.signal_speed(),
                                                  std::sqrt(h / glm::length(model.gravity))));

  const double pressure_per_site = model.density * std::max(-model.gravity.z, 0.0) * model.pitch.z;
  state.particles.resize(model.fluid_count);
  for_each_site(model.fluid_sites, [&](std::int64_t index, glm::ivec3 site) {
    Particle& particle = state.particles[index];
    particle.position = position_of(model, site);
    particle.density_offset =
        static_cast<float>(model.density_offset_at(pressure_per_site * depth_of(model, site)));
  });
  return state;
}

std::vector<glm::vec3> wall_positions(const Model& model) {
  std::vector<glm::vec3> positions(model.wall_count);
  for_each_site(model.wall_sites, [&](std::int64_t index, glm::ivec3 site) {
    positions[index] = position_of(model, site);
  });
  return positions;
}

}  // namespace spillway
