#include "sim/cpu/bodies.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace spillway::cpu {
namespace {

glm::dmat3 turned_inertia(const RigidBody& body, const BodyState& pose) {
  const glm::dmat3 turn = glm::mat3_cast(pose.orientation);
  return turn * body.inertia * glm::transpose(turn);
}

// One side of a contact. The inverses are zero for a solid that forces do not move.
struct ContactSide {
  BodyState pose = {};
  double inverse_mass = 0;
  glm::dmat3 inverse_inertia{0};

  [[nodiscard]] glm::dvec3 velocity_at(glm::dvec3 arm) const {
    return glm::dvec3(pose.velocity) + glm::cross(glm::dvec3(pose.angular_velocity), arm);
  }
  [[nodiscard]] double inverse_mass_at(glm::dvec3 arm, glm::dvec3 direction) const {
    const glm::dvec3 lever = glm::cross(arm, direction);
    return inverse_mass + glm::dot(lever, inverse_inertia * lever);
  }
};

ContactSide contact_side_of(const RigidBody& body, const BodyState& pose) {
  if (body.drive != Drive::kFree) return {pose};
  return {pose, 1 / body.mass, glm::inverse(turned_inertia(body, pose))};
}

// The load on the free body `index`, from one other solid.
template <class ClearanceAt>
ForceAndTorque contact(const Model& model, std::size_t index, const ContactSide& self,
                       const ContactSide& other, ClearanceAt clearance_at) {
  const double rate = 1 / model.longest_step();
  ForceAndTorque sum;
  double weights = 0;
  for (const glm::vec3 particle : model.rigid_bodies[index].shape->particles) {
    const glm::dvec3 arm = self.pose.orientation * particle;
    const glm::dvec3 point = glm::dvec3(self.pose.position) + arm;
    const Clearance found = clearance_at(point);
    const double overlap = 0.4999 * model.spacing - found.distance;
    if (overlap <= 0 || found.normal == glm::dvec3()) continue;

    const glm::dvec3 other_arm = model.wrapped(point - glm::dvec3(other.pose.position));
    const auto inverse_mass = [&](glm::dvec3 direction) {
      return self.inverse_mass_at(arm, direction) + other.inverse_mass_at(other_arm, direction);
    };
    const glm::dvec3 velocity = self.velocity_at(arm) - other.velocity_at(other_arm);
    const double separation = glm::dot(velocity, found.normal);
    const double normal_force = std::max(rate * (0.36 * rate * overlap - 0.5 * separation), 0.0) /
                                inverse_mass(found.normal);
    const glm::dvec3 sliding = velocity - separation * found.normal;
    const double speed = std::max(glm::length(sliding), 1e-9);
    const double drag = std::min(model.scene.bodies[index].friction * normal_force / speed,
                                 0.5 * rate / inverse_mass(sliding / speed));
    const glm::dvec3 force = overlap * (normal_force * found.normal - drag * sliding);
    sum = {sum.force + force, sum.torque + glm::cross(arm, force)};
    weights += overlap;
  }
  if (weights == 0) return {};
  if (other.inverse_mass > 0) weights *= 2;
  return {sum.force / weights, sum.torque / weights};
}

bool are_near(const Model& model, std::span<const BodyState> poses, std::size_t a, std::size_t b) {
  return glm::length(model.wrapped(poses[a].position - poses[b].position)) <
         model.rigid_bodies[a].shape->radius + model.rigid_bodies[b].shape->radius +
             2 * model.spacing;
}

}  // namespace

BodyState coasted(BodyState pose, float seconds) {
  pose.position += seconds * pose.velocity;
  const glm::quat rate = glm::quat(0, pose.angular_velocity) * pose.orientation;
  pose.orientation = glm::normalize(pose.orientation + 0.5F * seconds * rate);
  return pose;
}

void add_contacts(const Model& model, const MotionSample& sample, std::span<const BodyState> poses,
                  std::span<ForceAndTorque> loads) {
  const auto add = [&](std::size_t body, const ForceAndTorque& more) {
    loads[body] = {loads[body].force + more.force, loads[body].torque + more.torque};
  };
  for (std::size_t a = 0; a < loads.size(); ++a) {
    const ContactSide self = contact_side_of(model.rigid_bodies[a], poses[a]);
    add(a,
        contact(model, a, self, {}, [&](glm::dvec3 p) { return clearance_from_walls(model, p); }));
    for (const Body& mover : model.bodies) {
      if (mover.mover == kFixed) continue;
      const ContactSide other{{.velocity = sample.movers.at(mover.mover).velocity}};
      add(a, contact(model, a, self, other,
                     [&](glm::dvec3 p) { return clearance_from_mover(model, mover, sample, p); }));
    }
    for (std::size_t b = 0; b < poses.size(); ++b) {
      if (b == a || !are_near(model, poses, a, b)) continue;
      const RigidBody& other = model.rigid_bodies[b];
      const ForceAndTorque found =
          contact(model, a, self, contact_side_of(other, poses[b]),
                  [&](glm::dvec3 p) { return clearance_from_body(model, other, poses[b], p); });
      add(a, found);
      const glm::dvec3 between = model.wrapped(poses[a].position - poses[b].position);
      if (b < loads.size())
        add(b, {-found.force, -found.torque - glm::cross(between, found.force)});
    }
  }
}

BodyState advanced_body(const Model& model, std::size_t index, const BodyState& start,
                        const ForceAndTorque& load, glm::dvec3 body_force, const MotionSample& tank,
                        float dt) {
  const RigidBody& body = model.rigid_bodies[index];
  const glm::dvec3 free_axes(glm::not_(model.scene.bodies[index].locked_axes));
  const glm::dvec3 free_angles(glm::not_(model.scene.bodies[index].locked_angles));
  const glm::dmat3 inertia = turned_inertia(body, coasted(start, 0.5F * dt));
  glm::dmat3 reduced = glm::matrixCompMult(inertia, glm::outerProduct(free_angles, free_angles));
  for (int axis = 0; axis < 3; ++axis) reduced[axis][axis] = inertia[axis][axis];
  const glm::dmat3 inverse = glm::inverse(reduced);

  glm::vec3 alpha{};
  for (int round = 0; round < 2; ++round) {
    const glm::dvec3 own = start.angular_velocity + 0.5F * dt * alpha;
    const glm::dvec3 spin = own + tank.angular_velocity;
    const glm::dvec3 of_frame = tank.angular_acceleration + glm::cross(tank.angular_velocity, own);
    alpha = inverse *
            (free_angles * (load.torque - glm::cross(spin, inertia * spin) - inertia * of_frame));
  }
  const glm::vec3 a = free_axes * (body_force + load.force / body.mass);

  const BodyState mean{start.position, start.orientation, start.velocity + 0.5F * dt * a,
                       start.angular_velocity + 0.5F * dt * alpha};
  const BodyState moved = coasted(mean, dt);
  return {model.wrapped(moved.position),
          moved.orientation,
          start.velocity + dt * a,
          start.angular_velocity + dt * alpha,
          a,
          alpha};
}

}  // namespace spillway::cpu
