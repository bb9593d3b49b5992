// The parts of CpuSolver that serve inlets and outlets. kernels/inlets.cu and kernels/outlets.cu
// explain them.
#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/cpu/cpu_solver.hpp"
#include "sim/cpu/plain_data.hpp"
#include "sim/scene/open_boundaries.hpp"

namespace spillway::cpu {

// The weighted mean of the velocity around a point. `own` has a small weight in it.
glm::vec3 CpuSolver::mean_velocity_at(glm::vec3 point, glm::vec3 own) const {
  const auto support = static_cast<float>(model().support());
  glm::vec4 sum = 1e-3F * glm::vec4(own, 1);
  const auto add_around = [&](glm::vec3 centre) {
    for_cell_rows(layout_, table_, centre, support, [&](int begin, int end) {
      for (int j = begin; j < end; ++j) {
        const float u =
            std::max(1 - glm::distance(centre, glm::vec3(position_of(j))) / support, 0.0F);
        sum += u * u * u * u * (5 - 4 * u) *
               glm::vec4(velocity_[0][j], velocity_[1][j], velocity_[2][j], 1);
      }
    });
  };
  for_periodic_images(model(), point, add_around);
  return glm::vec3(sum) / sum.w;
}

// Replaces the rates of the first pass.
void CpuSolver::steer_buffers() {
  if (model().outlets.empty()) return;
  is_in_buffer_.assign(table_.order.size(), 0);
  const auto rate = static_cast<float>(model().buffer_rate());
#pragma omp parallel for schedule(dynamic, 512) num_threads(tuner_.threads())
  for (std::size_t i = 0; i < table_.order.size(); ++i) {
    const Particle& particle = state_.particles[table_.order[i]];
    const PlacedOutlet* outlet = buffer_at(model(), particle.position);
    if (outlet == nullptr) continue;
    is_in_buffer_[i] = 1;
    const glm::vec3 outward = outlet->outward;
    const float depth = glm::dot(outward, particle.position) - static_cast<float>(outlet->face);
    const glm::vec3 water =
        mean_velocity_at(particle.position - 2 * depth * outward, particle.velocity);
    const auto offset =
        static_cast<float>(model().density_offset_at(outlet->pressure_at(particle.position)));
    rates_[table_.order[i]] = {plain(rate * (water * outward * outward - particle.velocity)),
                               rate * (offset - particle.density_offset),
                               {}};
  }
}

// Replaces the accelerations of both passes.
void CpuSolver::steer_inflow() {
  if (model().inlets.empty()) return;
  const auto rate = static_cast<float>(model().buffer_rate());
#pragma omp parallel for num_threads(tuner_.threads())
  for (const int id : table_.order) {
    const Particle& particle = state_.particles[id];
    if (const PlacedInlet* inlet = inlet_at(model(), particle.position))
      rates_[id].acceleration = plain(rate * (poses_[inlet->body].velocity - particle.velocity));
  }
}

// The sorted copy is at the start of the step, and its walls have their densities.
std::vector<float> CpuSolver::inlet_densities() const {
  std::vector<float> offsets(walls_.inlet_layers.size());
  std::ranges::transform(walls_.inlet_layers, offsets.begin(),
                         [&](int wall) { return density_offset_[wall]; });
  return offsets;
}

void CpuSolver::admit(std::span<const Particle> entering) {
  Progress& progress = state_.progress;
  std::int64_t tries = model().fluid_count;
  for (const Particle& particle : entering) {
    for (bool is_placed = false; !is_placed && tries > 0; --tries) {
      Particle& place = state_.particles[progress.next_id];
      is_placed = place.removed;
      if (is_placed) place = particle;
      progress.entered += is_placed ? 1 : 0;
      if (++progress.next_id == model().fluid_count) progress.next_id = 0;
    }
  }
}

}  // namespace spillway::cpu
