// The eddy viscosity over a rough bed, as in kernels/eddy_viscosity.cu, which explains it.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/scene/wall_law.hpp"
#include "sim/state.hpp"

namespace spillway::cpu {

inline float eddy_viscosity_of(const Model& model, const Particle& particle) {
  const double height = height_above_bed(model, particle.position);
  const double depth = model.sound_speed * model.sound_speed * particle.density_offset /
                       (model.density * -model.gravity.z);
  if (height <= 0 || depth <= 0) return 0;
  const double shear_velocity = kKarman * glm::length(particle.velocity) /
                                std::log(std::max(30 * height / model.scene.roughness, 3.0));
  return static_cast<float>(std::min(kKarman * shear_velocity * height * depth / (height + depth),
                                     most_eddy_viscosity(model)));
}

}  // namespace spillway::cpu
