#include "sim/paint.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/cells.hpp"
#include "sim/scene/particles.hpp"
#include "sim/scene/poses.hpp"

namespace spillway {
namespace {

void count_neighbors(const Model& model, const State& state, std::vector<glm::vec4>& out) {
  std::vector<glm::vec3> points = wall_positions_in(model, state);
  for (const Particle& particle : state.particles) {
    if (!particle.removed) points.push_back(particle.position);
  }
  const CellLayout layout = fluid_cell_layout(model, model.support());
  std::vector<int> keys(points.size());
  std::ranges::transform(points, keys.begin(), [&](glm::vec3 p) { return layout.index_of(p); });
  CellTable table;
  sort_by_cell(layout, keys, table);
  const auto reach = static_cast<float>(model.support());

#pragma omp parallel for if (out.size() > 2000)
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (state.particles[i].removed) continue;
    int count = -1;  // it finds itself
    for_periodic_images(model, state.particles[i].position, [&](glm::vec3 centre) {
      for_cell_rows(layout, table, centre, reach, [&](int begin, int end) {
        for (int k = begin; k < end; ++k) {
          const glm::vec3 offset = points[table.order[k]] - centre;
          count += glm::dot(offset, offset) < reach * reach ? 1 : 0;
        }
      });
    });
    out[i].w = static_cast<float>(count);
  }
}

}  // namespace

FoamScale foam_scale(const Model& model) {
  const double speed = model.top_speed > 0 ? model.top_speed : 0.1 * model.sound_speed;
  const double height = model.tank.max.z - model.tank.min.z;
  return {0.7 * speed, 3 * std::max(glm::length(model.gravity), 0.5 * speed * speed / height)};
}

std::vector<glm::vec3> wall_positions_at(const Model& model, double time) {
  std::vector<glm::vec3> positions = wall_positions(model);
  const MotionSample now = motion_at(model, time);
  auto next = positions.begin() + model.fixed_wall_count();
  for (const Body& body : model.bodies) {
    for (auto left = static_cast<std::int64_t>(body.moving_sites.count()); left > 0; --left)
      *next++ += glm::vec3(offset_of(body, now));
  }
  return positions;
}

std::vector<glm::vec3> wall_positions_in(const Model& model, const State& state) {
  std::vector<glm::vec3> positions = wall_positions_at(model, state.progress.time);
  const std::vector<BodyState> poses = poses_at(model, state.progress.time, state.bodies);
  auto next = positions.end();
  for (const RigidBody& body : model.rigid_bodies) next -= std::ssize(body.shape->particles);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    for (const glm::vec3 particle : model.rigid_bodies[k].shape->particles)
      *next++ = model.wrapped(placed(poses[k], particle));
  }
  return positions;
}

void paint_state(const Model& model, const State& state, Paint paint, std::vector<glm::vec4>& out) {
  const FoamScale foam = foam_scale(model);
  const auto value = [&](const Particle& particle) -> double {
    const double speed = glm::length(particle.velocity);
    if (paint == Paint::kSpeed) return speed;
    if (paint == Paint::kPressure) return model.pressure_at(particle.density_offset);
    if (paint == Paint::kDensity) return model.density + particle.density_offset;
    if (paint != Paint::kFoam) return kernels::kNoValue;
    return std::min(speed / foam.speed, 1.0) *
           std::min(glm::length(particle.acceleration) / foam.acceleration, 1.0);
  };
  out.resize(state.particles.size());
  std::ranges::transform(state.particles, out.begin(), [&](const Particle& particle) {
    return particle.removed ? glm::vec4(kOutOfSight, 0, 0, 0)
                            : glm::vec4(particle.position, value(particle));
  });
  if (paint == Paint::kNeighbors) count_neighbors(model, state, out);
}

}  // namespace spillway
