#include "sim/reference/open_boundaries.hpp"

#include "sim/reference/point_index.hpp"
#include "sim/scene/open_boundaries.hpp"

namespace spillway::reference {

// The velocity comes from a point that is mirrored into the tank (Tafuni et al. 2018).
void replace_rates_in_buffers(const Model& model, std::span<const FluidParticle> fluid,
                              std::span<const std::size_t> wanted, std::span<Rates> rates) {
  if (model.outlets.empty()) return;
  PointIndex index(model.support());
  for (std::size_t j = 0; j < fluid.size(); ++j) {
    if (!fluid[j].removed) index.insert(fluid[j].position, j);
  }
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const FluidParticle& self = fluid[wanted[k]];
    const PlacedOutlet* outlet = self.removed ? nullptr : buffer_at(model, self.position);
    if (outlet == nullptr) continue;
    const glm::dvec3 mirrored =
        self.position -
        2 * (glm::dot(outlet->outward, self.position) - outlet->face) * outlet->outward;
    // The particle's own velocity has a small weight, for where there is no water at that point.
    double weights = 1e-3;
    glm::dvec3 velocities = weights * self.velocity;
    index.for_images_near(mirrored, model.period, [&](std::size_t j) {
      const double q = glm::length(model.wrapped(mirrored - fluid[j].position)) / model.support();
      const double weight = std::pow(1 - q, 4) * (1 + 4 * q);
      weights += weight;
      velocities += weight * fluid[j].velocity;
    });
    const glm::dvec3 velocity = glm::dot(velocities / weights, outlet->outward) * outlet->outward;
    const double density =
        model.density + model.density_offset_at(outlet->pressure_at(self.position));
    const double rate = model.sound_speed / (4 * model.smoothing_length);
    rates[k] = {rate * (velocity - self.velocity), rate * (density - self.density)};
  }
}

std::vector<FluidParticle> entering_particles(const Model& model, const Progress& progress,
                                              std::span<const BodyState> poses,
                                              std::span<const WallLoad> loads) {
  std::vector<FluidParticle> entering;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const RigidBody& body = model.rigid_bodies[k];
    const std::span<const WallLoad> own = loads.first(body.shape->particles.size());
    loads = loads.subspan(own.size());
    if (body.drive != Drive::kInlet) continue;
    const PlacedInlet& inlet = model.inlets[body.source];
    if (inlet.layers_at(progress.time + progress.dt) == inlet.layers_at(progress.time)) continue;
    // A little more than a layer ahead of the wall, so that rounding cannot leave it in the solid.
    const glm::dvec3 ahead = glm::dvec3(poses[k].position) + 1.01 * inlet.pitch * inlet.direction;
    for (int p = 0; p < inlet.layer_size; ++p)
      entering.push_back(
          {ahead + glm::dvec3(body.shape->particles[p]), poses[k].velocity, own[p].density, {}});
  }
  return entering;
}

void admit(std::span<const FluidParticle> entering, std::vector<FluidParticle>& fluid,
           Progress& progress) {
  auto next = entering.begin();
  for (std::size_t tried = 0; tried < fluid.size() && next != entering.end(); ++tried) {
    if (fluid[progress.next_id].removed) {
      fluid[progress.next_id] = *next++;
      ++progress.entered;
    }
    progress.next_id = (progress.next_id + 1) % std::ssize(fluid);
  }
}

}  // namespace spillway::reference
