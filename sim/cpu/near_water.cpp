#include "sim/cpu/near_water.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace spillway::cpu {

NearWater::NearWater(const Model& model, double reach) : is_periodic_(model.is_periodic()) {
  // In a large tank with little water, the cubes grow, so that clearing them stays fast.
  const auto most_cubes = static_cast<double>(model.total_count());
  const Box covered = model.window.value_or(model.bounds);
  double side = 1.001 * reach;
  const auto counts = [&] {
    glm::dvec3 count = glm::ceil((covered.max - covered.min) / side);
    if (model.dimension == 2) count.y = 1;
    return count;
  };
  while (counts().x * counts().y * counts().z > most_cubes) side *= 2;
  layout_ = {covered.min, static_cast<float>(side), static_cast<float>(side), counts()};
}

void NearWater::mark(std::span<const Particle> particles) {
  if (is_periodic_) return;
  cells_.assign(layout_.size(), Water::kNone);
  const glm::ivec3 count = layout_.count;
  const auto at = [&](glm::ivec3 cube) -> Water& {
    return cells_[(cube.z * count.y + cube.y) * count.x + cube.x];
  };
  for (const Particle& particle : particles) {
    if (particle.removed) continue;
    const glm::ivec3 home = layout_.cell_of(particle.position);
    if (at(home) == Water::kInside) continue;
    for (int k = 0; k < 27; ++k) {
      Water& cube = at(glm::clamp(home + glm::ivec3(k % 3, k / 3 % 3, k / 9) - 1, {}, count - 1));
      cube = std::max(cube, Water::kBeside);
    }
    at(home) = Water::kInside;
  }
}

}  // namespace spillway::cpu
