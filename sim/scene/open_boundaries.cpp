#include "sim/scene/open_boundaries.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/failure.hpp"
#include "sim/scene/body_shapes.hpp"
#include "sim/scene/warnings.hpp"

namespace spillway {
namespace {

glm::dvec3 inward_of(const Opening& opening) {
  glm::dvec3 direction{};
  direction[opening.axis] = opening.inward;
  return direction;
}

// The layer of the tank's sites that is nearest to the opening.
Sites sites_before(const Model& model, const Opening& opening) {
  Sites sites = sites_behind(model, opening);
  const int axis = opening.axis;
  sites.min[axis] = opening.inward > 0 ? 0 : model.room().max[axis] - 1;
  sites.max[axis] = sites.min[axis] + 1;
  return sites;
}

std::vector<glm::ivec3> all_sites_of(const Sites& box) {
  std::vector<glm::ivec3> sites;
  for (int z = box.min.z; z < box.max.z; ++z) {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x) sites.emplace_back(x, y, z);
    }
  }
  return sites;
}

// The buffer is as deep as the wall, but it ends before the first obstacle.
Sites buffer_of_inlet(const Scene& scene, const Model& model, std::size_t inlet) {
  const Opening& opening = scene.inlets[inlet].opening;
  const glm::ivec3 inward = inward_of(opening);
  Sites layer = sites_before(model, opening);
  Sites buffer = layer;
  for (int depth = 0; depth < model.wall_layers()[opening.axis]; ++depth) {
    const std::vector<glm::ivec3> sites = all_sites_of(layer);
    for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
      const auto is_covered = [&](glm::ivec3 site) {
        return model.obstacle_regions[k].holds(site);
      };
      if (std::ranges::none_of(sites, is_covered)) continue;
      if (depth > 0) return buffer;
      throw bad_input("{} of '{}' is covered by {}. Make the inlet smaller, or move one of them.",
                      label_of("inlet", inlet, ""), scene.name,
                      label_of("obstacle", k, scene.obstacles[k].name));
    }
    buffer = {glm::min(buffer.min, layer.min), glm::max(buffer.max, layer.max)};
    layer = {layer.min + inward, layer.max + inward};
  }
  return buffer;
}

void place_inlet(const Scene& scene, Model& model, std::size_t index) {
  const Inlet& inlet = scene.inlets[index];
  const Sites front = sites_before(model, inlet.opening);
  const std::vector<glm::ivec3> sites = all_sites_of(front);
  const int axis = inlet.opening.axis;
  const glm::dvec3 direction = inward_of(inlet.opening);
  const Sites buffer = buffer_of_inlet(scene, model, index);
  const Box box = model.box_of(sites_behind(model, inlet.opening));
  const glm::dvec3 home = 0.5 * (box.min + box.max);

  BodyShape shape;
  for (int layer = 1; layer <= model.wall_layers()[axis]; ++layer) {
    for (const glm::dvec3 site : sites) {
      shape.particles.emplace_back(model.tank.min +
                                   (site + 0.5 - 1.0 * layer * direction) * model.pitch - home);
      shape.normals.emplace_back(direction);
    }
  }
  // The area on the lattice is used, so that a discharge is exact.
  const double area = static_cast<double>(sites.size()) * model.pitch.x * model.pitch.y *
                      model.pitch.z / model.pitch[axis];
  model.inlets.push_back(
      {model.rigid_bodies.size(), static_cast<int>(sites.size()), direction, model.pitch[axis],
       inlet.discharge ? *inlet.discharge / area : inlet.speed, inlet.ramp, model.box_of(buffer)});
  model.rigid_bodies.push_back({Drive::kInlet, index, home, finished_shape(std::move(shape))});
}

PlacedOutlet placed_outlet(const Model& model, const Outlet& outlet) {
  const int axis = outlet.opening.axis;
  const glm::dvec3 outward = -inward_of(outlet.opening);
  const Box buffer = model.box_of(sites_behind(model, outlet.opening));
  // Just inside the wall's outer face, so that the water does not count as escaped.
  const glm::dvec3 depth = 0.99 * (buffer.max[axis] - buffer.min[axis]) * outward;
  // In its last step, a particle may also pass the hole's edge.
  const glm::dvec3 margin = model.pitch * (1.0 - glm::abs(outward));
  PlacedOutlet placed{buffer,
                      {buffer.min + depth - margin, buffer.max + depth + margin},
                      outward,
                      model.tank.max[axis],
                      outlet.level || outlet.pressure,
                      outlet.pressure.value_or(0)};
  if (outlet.level) {
    const int up = model.vertical().axis;
    placed.specific_weight[up] = model.density * model.gravity[up];
    placed.on_level[up] = *outlet.level - model.centre[up];
  }
  return placed;
}

double open_sites(const Model& model) {
  const glm::ivec3 room = model.room().max;
  if (model.obstacle_regions.empty()) return 1.0 * room.x * room.y * room.z;
  double count = 0;
  Runs runs;
  for (int y = 0; y < room.y; ++y) {
    for (int x = 0; x < room.x; ++x) {
      runs = {{0, room.z}};
      for (const Voxels& obstacle : model.obstacle_regions)
        spillway::subtract(runs, obstacle.column(x, y));
      for (const Run run : runs) count += run.y - run.x;
    }
  }
  return count;
}

}  // namespace

Sites sites_behind(const Model& model, const Opening& opening) {
  const glm::ivec3 room = model.room().max;
  const auto nearest_boundary = [&](glm::dvec3 point) {
    return model.site_of(point - model.centre + (0.5 + 1e-6) * model.pitch);
  };
  // However small an opening is, it has a site.
  Sites sites;
  sites.min = glm::clamp(nearest_boundary(opening.patch.min), {}, room - 1);
  sites.max = glm::clamp(nearest_boundary(opening.patch.max), sites.min + 1, room);
  const int axis = opening.axis;
  sites.min[axis] = opening.inward > 0 ? -model.wall_layers()[axis] : room[axis];
  sites.max[axis] = sites.min[axis] + model.wall_layers()[axis];
  return sites;
}

void place_open_boundaries(const Scene& scene, Model& model) {
  for (std::size_t k = 0; k < scene.inlets.size(); ++k) place_inlet(scene, model, k);
  for (const Outlet& outlet : scene.outlets) model.outlets.push_back(placed_outlet(model, outlet));
}

double fluid_capacity(const Scene& scene, const Model& model) {
  double count = model.fluid_sites.count();
  // Compressed water, and water above an open rim, need a little more than the tank's sites.
  if (!scene.inlets.empty())
    count = std::ceil(std::max(count, open_sites(model)) * (scene.open_top ? 1.15 : 1.05));
  for (const Inlet& inlet : scene.inlets)
    count += Voxels(sites_behind(model, inlet.opening)).count();
  for (const Outlet& outlet : scene.outlets)
    count += Voxels(sites_behind(model, outlet.opening)).count();
  return count;
}

std::vector<Particle> particles_in_buffers(
    const Model& model, const std::function<Particle(glm::ivec3 site)>& particle_at) {
  std::vector<Particle> particles;
  for (std::size_t k = 0; k < model.outlets.size(); ++k) {
    const PlacedOutlet& outlet = model.outlets[k];
    if (!outlet.holds_pressure) continue;
    const Opening& opening = model.scene.outlets[k].opening;
    const Sites front = sites_before(model, opening);
    for (const Sites& box : model.fluid_sites.boxes()) {
      for (const glm::ivec3 site :
           all_sites_of({glm::max(box.min, front.min), glm::min(box.max, front.max)})) {
        Particle particle = particle_at(site);
        for (int layer = 0; layer < model.wall_layers()[opening.axis]; ++layer) {
          particle.position += glm::vec3(outlet.outward * model.pitch);
          particle.density_offset =
              static_cast<float>(model.density_offset_at(outlet.pressure_at(particle.position)));
          particles.push_back(particle);
        }
      }
    }
  }
  return particles;
}

std::vector<Particle> entering_particles(const Model& model, const Progress& progress,
                                         std::span<const float> density_offsets) {
  const double end = progress.time + progress.dt;
  std::vector<Particle> entering;
  for (const PlacedInlet& inlet : model.inlets) {
    const RigidBody& body = model.rigid_bodies[inlet.body];
    const double layers = inlet.layers_at(end);
    const double travel = inlet.distance_at(end) - (layers - 1.01) * inlet.pitch;
    const glm::dvec3 centre = body.home + travel * inlet.direction;
    for (int p = 0; p < inlet.layer_size && layers > inlet.layers_at(progress.time); ++p) {
      entering.push_back({centre + glm::dvec3(body.shape->particles[p]), density_offsets[p],
                          inlet.speed_at(end) * inlet.direction});
    }
    density_offsets = density_offsets.subspan(inlet.layer_size);
  }
  return entering;
}

const PlacedOutlet* buffer_at(const Model& model, glm::dvec3 point) {
  for (const PlacedOutlet& outlet : model.outlets) {
    if (outlet.holds_pressure && outlet.buffer.holds(point)) return &outlet;
  }
  return nullptr;
}

const PlacedInlet* inlet_at(const Model& model, glm::dvec3 point) {
  for (const PlacedInlet& inlet : model.inlets) {
    if (inlet.buffer.holds(point)) return &inlet;
  }
  return nullptr;
}

bool has_left(const Model& model, glm::dvec3 point) {
  return std::ranges::any_of(
      model.outlets, [&](const PlacedOutlet& outlet) { return outlet.beyond.holds(point); });
}

double particles_entered(const Model& model, double time) {
  double count = 0;
  for (const PlacedInlet& inlet : model.inlets) count += inlet.layers_at(time) * inlet.layer_size;
  return count;
}

}  // namespace spillway
