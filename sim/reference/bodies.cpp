#include "sim/reference/bodies.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "sim/scene/poses.hpp"

namespace spillway::reference {
namespace {

glm::dquat turned_by(glm::dquat orientation, glm::dvec3 rotation) {
  const double angle = glm::length(rotation);
  return angle == 0 ? orientation
                    : glm::normalize(glm::angleAxis(angle, rotation / angle) * orientation);
}

// A solid at the midstep, and the loads on it. One that is not free has no inverse mass.
struct Solid {
  glm::dvec3 centre{};
  glm::dvec3 velocity{};
  glm::dvec3 angular_velocity{};
  double inverse_mass = 0;
  glm::dmat3 inertia{1};
  glm::dvec3 force{};
  glm::dvec3 torque{};

  // Its acceleration at that arm, in a direction, for a unit force there in that direction.
  [[nodiscard]] double mobility(glm::dvec3 arm, glm::dvec3 direction) const {
    if (inverse_mass == 0) return 0;
    const glm::dvec3 lever = glm::cross(arm, direction);
    return inverse_mass + glm::dot(lever, glm::inverse(inertia) * lever);
  }
  void add(glm::dvec3 arm, glm::dvec3 load) {
    force += load;
    torque += glm::cross(arm, load);
  }
};

Solid solid_of(const RigidBody& body, const BodyState& pose) {
  const glm::dmat3 turn = glm::mat3_cast(glm::dquat(pose.orientation));
  return {pose.position, pose.velocity, pose.angular_velocity,
          body.drive == Drive::kFree ? 1 / body.mass : 0,
          turn * body.inertia * glm::transpose(turn)};
}

// A spring and a dashpot with Coulomb friction, at each particle of `one` that touches `other`
// (after Cundall and Strack 1979). The force is the mean over those particles, weighted by their
// overlaps, so it does not depend on how many there are.
template <class ClearanceAt>
void add_contact(const Model& model, std::span<const glm::dvec3> points, double friction,
                 Solid& one, Solid& other, ClearanceAt clearance_at) {
  const double stiffness = std::pow(0.6 / model.longest_step(), 2);
  const double damping = 0.5 / model.longest_step();
  std::vector<std::pair<glm::dvec3, glm::dvec3>> forces;
  double overlaps = 0;
  for (const glm::dvec3 point : points) {
    const auto [distance, normal] = clearance_at(point);
    const double overlap = 0.4999 * model.spacing - distance;
    if (overlap <= 0 || normal == glm::dvec3()) continue;
    const glm::dvec3 arm = point - one.centre;
    const glm::dvec3 other_arm = model.wrapped(point - other.centre);
    const auto mass_along = [&](glm::dvec3 direction) {
      return 1 / (one.mobility(arm, direction) + other.mobility(other_arm, direction));
    };
    const glm::dvec3 relative = one.velocity + glm::cross(one.angular_velocity, arm) -
                                other.velocity - glm::cross(other.angular_velocity, other_arm);
    const double pressing =
        mass_along(normal) *
        std::max(stiffness * overlap - damping * glm::dot(relative, normal), 0.0);
    glm::dvec3 force = pressing * normal;
    const glm::dvec3 sliding = glm::cross(normal, glm::cross(relative, normal));
    if (const double speed = glm::length(sliding); speed > 1e-9)
      force -=
          std::min(friction * pressing / speed, damping * mass_along(sliding / speed)) * sliding;
    forces.emplace_back(point, overlap * force);
    overlaps += overlap;
  }
  // Two free bodies each test the other, so each test gives half of the force.
  const double share = (other.inverse_mass > 0 ? 0.5 : 1) / overlaps;
  for (const auto& [point, force] : forces) {
    one.add(point - one.centre, share * force);
    other.add(model.wrapped(point - other.centre), -share * force);
  }
}

void add_contacts(const Model& model, const MotionSample& sample, std::span<const BodyState> poses,
                  std::size_t index, std::vector<Solid>& solids) {
  std::vector<glm::dvec3> points;
  for (const glm::dvec3 particle : model.rigid_bodies[index].shape->particles)
    points.push_back(placed(poses[index], particle));
  const double friction = model.scene.bodies[index].friction;

  Solid walls;
  add_contact(model, points, friction, solids[index], walls,
              [&](glm::dvec3 point) { return clearance_from_walls(model, point); });
  for (const Body& body : model.bodies) {
    if (body.mover == kFixed) continue;
    Solid mover{.velocity = sample.movers.at(body.mover).velocity};
    add_contact(model, points, friction, solids[index], mover,
                [&](glm::dvec3 point) { return clearance_from_mover(model, body, sample, point); });
  }
  for (std::size_t k = 0; k < poses.size(); ++k) {
    if (k == index) continue;
    add_contact(model, points, friction, solids[index], solids[k], [&](glm::dvec3 point) {
      return clearance_from_body(model, model.rigid_bodies[k], poses[k], point);
    });
  }
}

// Euler's equations, seen from a tank that may turn. A lock takes up the torque about its axis.
glm::dvec3 angular_acceleration(const Solid& solid, glm::dvec3 omega, const MotionSample& tank,
                                glm::bvec3 locked) {
  const glm::dvec3 total = omega + tank.angular_velocity;
  glm::dvec3 torque =
      solid.torque - glm::cross(total, solid.inertia * total) -
      solid.inertia * (tank.angular_acceleration + glm::cross(tank.angular_velocity, omega));
  glm::dmat3 inertia = solid.inertia;
  for (int axis = 0; axis < 3; ++axis) {
    if (!locked[axis]) continue;
    torque[axis] = 0;
    for (int other = 0; other < 3; ++other) {
      if (other != axis) inertia[axis][other] = inertia[other][axis] = 0;
    }
  }
  return glm::inverse(inertia) * torque;
}

}  // namespace

std::vector<BodyState> coasted(std::span<const BodyState> poses, double seconds) {
  std::vector<BodyState> later(poses.begin(), poses.end());
  for (BodyState& pose : later) {
    pose.position = glm::dvec3(pose.position) + seconds * glm::dvec3(pose.velocity);
    pose.orientation = glm::quat(
        turned_by(glm::dquat(pose.orientation), seconds * glm::dvec3(pose.angular_velocity)));
  }
  return later;
}

std::vector<BodyState> moved_bodies(const Model& model, const Progress& progress,
                                    std::span<const BodyState> poses,
                                    std::span<const WallLoad> loads) {
  const double dt = progress.dt;
  const MotionSample sample = motion_at(model, progress.time + dt / 2);
  const std::vector<BodyState> midstep = coasted(poses, dt / 2);
  std::vector<Solid> solids;
  solids.reserve(poses.size());
  for (std::size_t k = 0; k < poses.size(); ++k)
    solids.push_back(solid_of(model.rigid_bodies[k], midstep[k]));
  const std::size_t count = model.free_bodies().size();
  auto load = loads.begin();
  for (std::size_t k = 0; k < count; ++k) {
    for (const glm::dvec3 particle : model.rigid_bodies[k].shape->particles)
      solids[k].add(glm::dquat(midstep[k].orientation) * particle, load++->force);
    add_contacts(model, sample, midstep, k, solids);
  }

  std::vector<BodyState> next;
  for (std::size_t k = 0; k < count; ++k) {
    const Solid& solid = solids[k];
    const FreeBody& given = model.scene.bodies[k];
    const glm::dvec3 weight = body_force(
        model, sample, solid.centre, solid.velocity + dt / 2 * glm::dvec3(poses[k].acceleration));
    const glm::dvec3 a =
        glm::mix(weight + solid.inverse_mass * solid.force, glm::dvec3(), given.locked_axes);
    // The gyroscopic torque is taken at the midstep, or a spinning body would gain energy.
    const glm::dvec3 omega = solid.angular_velocity;
    const glm::dvec3 guess = angular_acceleration(solid, omega, sample, given.locked_angles);
    const glm::dvec3 alpha =
        angular_acceleration(solid, omega + dt / 2 * guess, sample, given.locked_angles);
    next.push_back(
        {model.wrapped(glm::dvec3(poses[k].position) + dt * solid.velocity + dt * dt / 2 * a),
         glm::quat(turned_by(glm::dquat(poses[k].orientation), dt * omega + dt * dt / 2 * alpha)),
         solid.velocity + dt * a, omega + dt * alpha, a, alpha});
  }
  return next;
}

}  // namespace spillway::reference
