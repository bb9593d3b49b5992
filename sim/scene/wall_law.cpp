#include "sim/scene/wall_law.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace spillway {
namespace {

// The logarithm of the rough law (Nikuradse 1933). It has a lower limit, because the law does not
// hold between the grains.
double rough_logarithm(const Model& model, double height) {
  return std::log(std::max(30 * height / model.scene.roughness, 3.0));
}

}  // namespace

// The sums are taken on the lattice, over a flat floor.
WallLaw wall_law_of(const Model& model) {
  if (!model.scene.has_wall_law) return {};
  const int reach = static_cast<int>(model.support() / model.spacing);
  const int across = model.dimension == 3 ? reach : 0;
  double weights = 0;
  double log_heights = 0;
  for (int z = 1; z <= reach; ++z) {
    for (int y = -across; y <= across; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const double q = model.spacing * glm::length(glm::dvec3(x, y, z)) / model.support();
        const double weight = std::pow(std::max(1 - q, 0.0), 3);
        // The first z layers of water each have a wall particle z layers below them.
        for (int layer = 0; layer < z; ++layer) {
          weights += weight;
          log_heights += weight * std::log((layer + 0.5) * model.spacing);
        }
      }
    }
  }
  const double height = std::exp(log_heights / weights);  // of the water that feels the friction
  const double viscosity = std::max(model.scene.kinematic_viscosity, kWaterViscosity);
  // The smooth law is U / u* = 8.3 (z u* / nu)^(1/7) (Werner and Wengle 1991), solved for u*^2.
  return {model.scene.roughness > 0 ? std::pow(kKarman / rough_logarithm(model, height), 2) : 0,
          std::pow(8.3, -1.75) * std::pow(viscosity / height, 0.25),
          model.density / (model.gradient_scale() * weights * model.spacing)};
}

double most_eddy_viscosity(const Model& model) {
  if (model.scene.roughness == 0) return 0;
  const double depth = model.tank.max.z - model.tank.min.z;
  const double expected =
      kKarman * kKarman * model.top_speed * depth / (4 * rough_logarithm(model, depth / 2));
  return std::min(expected, 0.05 * model.sound_speed * model.smoothing_length);
}

double height_above_bed(const Model& model, glm::dvec3 point) {
  double bed = model.tank.min.z;
  for (const Box& box : model.solids) {
    if (box.max.z <= point.z && box.holds({point.x, point.y, box.min.z}))
      bed = std::max(bed, box.max.z);
  }
  const glm::ivec3 site = model.site_of(point);
  for (const Body& body : model.bodies) {
    if (body.mover != kFixed) continue;
    for (const Run run : model.obstacle_regions[body.obstacle].column(site.x, site.y)) {
      if (run.y <= site.z) bed = std::max(bed, model.tank.min.z + run.y * model.pitch.z);
    }
  }
  return point.z - bed;
}

}  // namespace spillway
