#include "sim/cpu/moves.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/scene/poses.hpp"

namespace spillway::cpu {
namespace {

bool is_blocked(const Model& model, const Step& step, glm::vec3 p) {
  return touches_solid(model, p) || std::ranges::any_of(model.bodies, [&](const Body& body) {
           return is_in_body(model, body, step.end, p);
         });
}

glm::vec3 move_with_obstacles(const Model& model, const Step& step, glm::vec3 target,
                              glm::vec3& p) {
  glm::vec3 velocity{};
  for (const Body& body : model.bodies) {
    const bool is_covered = is_in_body(model, body, step.end, p);
    if (body.mover == kFixed || !(is_covered || is_in_body(model, body, step.end, target)))
      continue;
    const glm::vec3 displacement = offset_of(body, step.end) - offset_of(body, step.start);
    velocity = displacement / step.dt;
    const glm::vec3 clearance =
        1e-3F * static_cast<float>(model.smoothing_length) * glm::sign(displacement);
    for (int k = 0; is_covered && k < 8; ++k) {  // in a corner, it must point back along some axis
      const glm::vec3 ahead =
          p + displacement + clearance * glm::vec3(1 - 2 * glm::ivec3(k % 2, k / 2 % 2, k / 4));
      if (is_blocked(model, step, ahead)) continue;
      p = ahead;
      break;
    }
  }
  return velocity;
}

bool keep_out_of_bodies(const Model& model, const Step& step, glm::vec3& target,
                        glm::vec3& velocity) {
  bool was_inside = false;
  for (std::size_t k = 0; k < step.poses.size(); ++k) {
    const BodyState& pose = step.poses[k];
    const Clearance found = clearance_from_body(model, model.rigid_bodies[k], pose, target);
    if (found.distance >= 0) continue;
    was_inside = true;
    const glm::vec3 normal = found.normal;
    const glm::vec3 arm = model.wrapped(target - pose.position);
    const glm::vec3 of_surface = pose.velocity + glm::cross(pose.angular_velocity, arm);
    velocity += std::max(glm::dot(of_surface - velocity, normal), 0.0F) * normal;
    target = model.wrapped(
        target + static_cast<float>(std::min(-found.distance, 0.1 * model.spacing)) * normal);
  }
  return was_inside;
}

}  // namespace

bool touches_solid(const Model& model, glm::dvec3 p, double margin) {
  return std::ranges::any_of(model.solids, [&](const Box& box) {
    const glm::dvec3 outside = glm::max(box.min - p, p - box.max);
    return outside.x <= margin && outside.y <= margin && outside.z <= margin;
  });
}

Fate move(const Model& model, const Step& step, const Rates& rates, Particle& particle) {
  const float dt = step.dt;
  const float factor = step.extrapolation_factor;
  const glm::vec3 a(rates.acceleration.x, rates.acceleration.y, rates.acceleration.z);
  const float rate = rates.density_rate;
  const glm::vec3 velocity = particle.velocity + dt * (a + factor * (a - particle.acceleration));
  const float offset =
      particle.density_offset + step.density_dt * (rate + factor * (rate - particle.density_rate));
  if (!(glm::length(velocity) < kSpeedLimit * model.sound_speed &&
        std::abs(offset) < 0.5 * model.density)) {
    return Fate::kDiverged;
  }

  glm::vec3 target =
      particle.position + (0.5F * dt * (particle.velocity + velocity) +
                           dt * glm::vec3(rates.shift.x, rates.shift.y, rates.shift.z));
  if (model.is_periodic()) target = model.wrapped(target);
  particle = {particle.position, offset, velocity, false, a, rate};
  const bool met_a_body = keep_out_of_bodies(model, step, target, particle.velocity);
  if (met_a_body) particle.density_offset = std::max(offset, 0.0F);
  if (!is_blocked(model, step, target)) {
    particle.position = target;
    return met_a_body ? Fate::kBlocked : Fate::kMoved;
  }
  const glm::vec3 wall_velocity = move_with_obstacles(model, step, target, particle.position);
  for (int axis = 0; axis < 3; ++axis) {
    glm::vec3 slid = particle.position;
    slid[axis] = target[axis];
    if (is_blocked(model, step, slid))
      particle.velocity[axis] = wall_velocity[axis];
    else
      particle.position = slid;
  }
  return Fate::kBlocked;
}

bool is_over_the_wall(const Model& model, glm::dvec3 p) {
  const Box& bounds = model.bounds;
  return p.x < bounds.min.x || p.x > bounds.max.x || p.y < bounds.min.y || p.y > bounds.max.y;
}

}  // namespace spillway::cpu
