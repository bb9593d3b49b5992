#include "sim/scene/particles.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/failure.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/poses.hpp"
#include "sim/scene/site_order.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway {
namespace {

glm::vec3 position_of(const Model& model, glm::ivec3 site) {
  return {model.tank.min + (glm::dvec3(site) + 0.5) * model.pitch};
}

// The scene's regions, turned so that z is up and the floor is at z = 0.
class Upright {
 public:
  explicit Upright(const Model& model)
      : vertical_(model.vertical()), height_(model.room().max[vertical_.axis]) {
    for (const Voxels& region : model.fluid_regions) fluid_.push_back(turned(region));
    for (const Voxels& region : model.obstacle_regions) obstacles_.push_back(turned(region));
  }

  // How many sites of water press on this one. Water in mid-air has no pressure.
  [[nodiscard]] double depth_of(glm::ivec3 site_in_tank) const {
    const glm::ivec3 site = turned(site_in_tank);
    const Run column = water_column(site);
    const auto bears_site = [&](const Voxels& obstacle) {
      return std::ranges::any_of(obstacle.column(site.x, site.y),
                                 [&](Run run) { return run.y >= column.x && run.y <= site.z; });
    };
    const bool rests = column.x == 0 || std::ranges::any_of(obstacles_, bears_site);
    return rests ? column.y - (site.z + 0.5) : 0;
  }

 private:
  [[nodiscard]] glm::ivec3 turned(glm::ivec3 site) const {
    std::swap(site.z, site[vertical_.axis]);
    if (vertical_.sign < 0) site.z = height_ - 1 - site.z;
    return site;
  }

  [[nodiscard]] Voxels turned(const Voxels& region) const {
    if (vertical_ == Vertical{}) return region;
    const glm::ivec3 first = turned(region.bounds().min);
    const glm::ivec3 last = turned(region.bounds().max - 1);
    const Sites bounds{glm::min(first, last), glm::max(first, last) + 1};
    if (region.is_box()) return Voxels(bounds);
    return {bounds, [&](int x, int y, Runs& runs) {
              for (int z = bounds.min.z; z < bounds.max.z; ++z) {
                glm::ivec3 site(x, y, vertical_.sign < 0 ? height_ - 1 - z : z);
                std::swap(site.z, site[vertical_.axis]);
                if (region.holds(site)) runs.emplace_back(z, z + 1);
              }
            }};
  }

  // Follows a site's column through touching fluid regions, to its bottom and its surface.
  [[nodiscard]] Run water_column(glm::ivec3 site) const {
    Run column(site.z, site.z + 1);
    for (Run before{}; before != column;) {
      before = column;
      for (const Voxels& region : fluid_) {
        for (const Run run : region.column(site.x, site.y)) {
          if (run.x <= column.y && run.y >= column.x)
            column = {std::min(column.x, run.x), std::max(column.y, run.y)};
        }
      }
    }
    return column;
  }

  Vertical vertical_;
  int height_;
  std::vector<Voxels> fluid_;
  std::vector<Voxels> obstacles_;
};

// Where regions overlap, the first one listed has the site.
const Region& region_of(const Model& model, glm::ivec3 site) {
  const auto owner = std::ranges::find_if(model.fluid_regions,
                                          [&](const Voxels& region) { return region.holds(site); });
  return model.fluid.at(owner - model.fluid_regions.begin());
}

void require_possible(const Model& model, const State& state) {
  for (const Particle& particle : state.particles) {
    if (glm::length(particle.velocity) < kSpeedLimit * model.sound_speed &&
        !std::isnan(particle.density_offset))
      continue;
    const glm::dvec3 at = model.centre + glm::dvec3(particle.position);
    throw bad_input(
        "In '{}', a [[fluid]]'s velocity or pressure at x = {:g}, height {:g} is not a number, or "
        "is far beyond "
        "what a sound speed of {:g} m/s can carry.",
        model.name, at.x, at.z, model.sound_speed);
  }
}

}  // namespace

State initial_state(const Model& model) { return initial_part(model, {0, model.fluid_count}); }

State initial_part(const Model& model, IndexRange ids) {
  const Upright upright(model);
  const int axis = model.vertical().axis;
  const double pressure_per_site =
      model.density * std::abs(model.non_periodic_part(model.gravity)[axis]) * model.pitch[axis];
  const auto particle_at = [&](glm::ivec3 site) {
    const Region& region = region_of(model, site);
    const glm::dvec3 in_scene =
        model.centre + model.tank.min + (glm::dvec3(site) + 0.5) * model.pitch;
    const double pressure =
        region.pressure ? (*region.pressure)(in_scene) : pressure_per_site * upright.depth_of(site);
    return Particle{position_of(model, site), static_cast<float>(model.density_offset_at(pressure)),
                    evaluate(region.velocity, in_scene)};
  };

  State state;
  state.particles.resize(ids.size(), {.removed = true});
  for_each_site(model.fluid_sites, ids, [&](std::int64_t id, glm::ivec3 site) {
    state.particles[id - ids.begin] = particle_at(site);
  });
  require_possible(model, state);
  auto id = static_cast<std::int64_t>(model.fluid_sites.count());
  for (const Particle& particle : particles_in_buffers(model, particle_at)) {
    if (id >= ids.begin && id < ids.end) state.particles[id - ids.begin] = particle;
    ++id;
  }
  state.bodies = initial_bodies(model);
  const double speed = model.is_leapfrog() ? largest_extra_speed(model, state) : 0;
  state.progress.dt = next_time_step(model, speed, glm::length(model.gravity), 0);
  return state;
}

std::vector<glm::vec3> wall_positions(const Model& model) {
  std::vector<glm::vec3> positions(model.wall_count);
  std::int64_t count = 0;
  const auto add = [&](const SiteSet& set) {
    const auto size = static_cast<std::int64_t>(set.count());
    for_each_site(set, {0, size}, [&](std::int64_t place, glm::ivec3 site) {
      positions[count + place] = position_of(model, site);
    });
    count += size;
  };
  add(model.wall_sites);
  for (const Body& body : model.bodies) add(body.moving_sites);
  for (const RigidBody& body : model.rigid_bodies) {
    for (const glm::dvec3 particle : body.shape->particles)
      positions[count++] = body.home + particle;
  }
  return positions;
}

}  // namespace spillway
