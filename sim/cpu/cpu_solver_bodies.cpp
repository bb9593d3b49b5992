// The parts of CpuSolver that serve rigid bodies.
#include <glm/geometric.hpp>

#include "sim/cpu/cpu_solver.hpp"
#include "sim/cpu/plain_data.hpp"

namespace spillway::cpu {

// Puts their particles in the sorted copy, so many seconds after the step's start.
void CpuSolver::place_bodies(float seconds) {
  poses_ = poses_at(model(), state_.progress.time, state_.bodies);
  body_grids_.clear();
  for (std::size_t k = 0; k < poses_.size(); ++k) {
    const BodyState& pose = poses_[k] = seconds > 0 ? coasted(poses_[k], seconds) : poses_[k];
    const glm::mat3 turn = glm::mat3_cast(pose.orientation);
    const BodyTable& table = walls_.bodies[k];
    const RigidBody& body = model().rigid_bodies[k];
    body_grids_.push_back({grid_of(table.layout, walls_.start.data() + table.first_start),
                           plain(pose.position), plain(turn[0]), plain(turn[1]), plain(turn[2]),
                           plain(body.shape->bounds.min), plain(body.shape->bounds.max),
                           body.drive == Drive::kFree});
    for (std::int64_t i = table.particles.begin; i < table.particles.end; ++i) {
      const glm::vec3 position =
          pose.position + turn * walls_.details[i - ranges_.walls().begin].arm;
      for (int axis = 0; axis < 3; ++axis) position_[axis][i] = position[axis];
    }
  }
}

// Adds one pass over the neighbours to the force on each particle of the free bodies.
void CpuSolver::find_reactions(decltype(PairLoops::fluid_rates) pass) {
  if (state_.bodies.empty()) return;
  const Neighborhood around = neighborhood();
  const auto first = static_cast<int>(walls_.bodies.front().particles.begin);
  const auto end = static_cast<int>(walls_.bodies[state_.bodies.size() - 1].particles.end);
  reactions_.resize(end - first);
#pragma omp parallel for schedule(dynamic, 64) num_threads(tuner_.threads())
  for (int i = first; i < end; ++i) {
    if (near_water_.holds(position_of(i)))
      reactions_[i - first] += vector(pass(around, i, false, {}).acceleration);
  }
}

// The poses of all rigid bodies at the end of the step. The sorted copy is at the midstep.
std::vector<BodyState> CpuSolver::moved_bodies() {
  const float dt = state_.progress.dt;
  std::vector<ForceAndTorque> loads(state_.bodies.size());
  auto reaction = reactions_.begin();
  for (std::size_t k = 0; k < loads.size(); ++k) {
    const IndexRange particles = walls_.bodies[k].particles;
    for (std::int64_t i = particles.begin; i < particles.end; ++i) {
      const glm::dvec3 force = model().mass * glm::dvec3(*reaction++);
      const glm::dvec3 arm = poses_[k].orientation * walls_.details[i - ranges_.walls().begin].arm;
      loads[k] = {loads[k].force + force, loads[k].torque + glm::cross(arm, force)};
    }
  }
  reactions_.clear();
  add_contacts(model(), now_, poses_, loads);

  std::vector<BodyState> bodies = state_.bodies;
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const glm::dvec3 weight = own_acceleration(
        body_force(poses_[k].position), bodies[k].velocity + 0.5F * dt * bodies[k].acceleration);
    bodies[k] = advanced_body(model(), k, bodies[k], loads[k], weight, now_, dt);
  }
  return poses_at(model(), state_.progress.time + dt, bodies);
}

}  // namespace spillway::cpu
