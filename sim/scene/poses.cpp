#include "sim/scene/poses.hpp"

#include <algorithm>

namespace spillway {
namespace {

BodyState scripted_pose(const Model& model, const RigidBody& body, const MotionSample& sample) {
  const Pose& pose = sample.movers.at(body.motion);
  const glm::dvec3 axis = model.motions[body.motion].axis;
  return {body.home + glm::dvec3(pose.offset), glm::quat(glm::angleAxis(pose.offset.w, axis)),
          glm::dvec3(pose.velocity), pose.velocity.w * axis};
}

BodyState inlet_pose(const PlacedInlet& inlet, glm::dvec3 home, double time) {
  const double offset = inlet.distance_at(time) - inlet.layers_at(time) * inlet.pitch;
  return {.position = home + offset * inlet.direction,
          .velocity = inlet.speed_at(time) * inlet.direction};
}

// A solid site is half a spacing inside the surface, and an open one half a spacing outside.
Clearance clearance_from_sites(const Model& model, glm::dvec3 point,
                               const std::function<bool(glm::ivec3)>& is_solid) {
  const glm::dvec3 place = glm::clamp((point - model.tank.min) / model.pitch - 0.5, -1e9, 1e9);
  return interpolated_clearance(place, model.pitch, model.dimension, [&](glm::ivec3 site) {
    return (is_solid(site) ? -0.5 : 0.5) * model.spacing;
  });
}

}  // namespace

std::vector<BodyState> poses_at(const Model& model, double time, std::span<const BodyState> free) {
  std::vector<BodyState> poses(free.begin(), free.end());
  for (const RigidBody& body : std::span(model.rigid_bodies).subspan(free.size())) {
    poses.push_back(body.drive == Drive::kScripted
                        ? scripted_pose(model, body, motion_at(model, time))
                        : inlet_pose(model.inlets.at(body.source), body.home, time));
  }
  return poses;
}

std::vector<BodyState> initial_bodies(const Model& model) {
  std::vector<BodyState> states;
  for (const RigidBody& body : model.free_bodies()) {
    const FreeBody& given = model.scene.bodies[body.source];
    states.push_back({.position = body.home,
                      .velocity = given.velocity,
                      .angular_velocity = given.angular_velocity});
  }
  return states;
}

std::vector<WallParticle> with_poses(const Model& model, std::span<const WallParticle> walls,
                                     std::span<const BodyState> poses) {
  std::vector<WallParticle> result(walls.begin(), walls.end());
  for (WallParticle& wall : result) {
    if (wall.rigid_body < 0) continue;
    const BodyState& pose = poses[wall.rigid_body];
    const glm::dvec3 arm = glm::dquat(pose.orientation) * glm::dvec3(wall.arm);
    wall.rest = model.wrapped(glm::dvec3(pose.position) + arm);
    wall.normal = pose.orientation * wall.normal;
    wall.velocity = pose.velocity + glm::cross(pose.angular_velocity, glm::vec3(arm));
  }
  return result;
}

Clearance clearance_from_body(const Model& model, const RigidBody& body, const BodyState& pose,
                              glm::dvec3 point) {
  if (body.drive == Drive::kInlet) return {};
  glm::dvec3 arm = point - glm::dvec3(pose.position);
  if (body.drive == Drive::kFree) arm = model.wrapped(arm);
  if (glm::length(arm) > body.shape->radius + 4 * model.spacing) return {};
  const glm::dquat turn(pose.orientation);
  const Clearance own = body.shape->distances.at(glm::conjugate(turn) * arm);
  return {own.distance, turn * own.normal};
}

Clearance clearance_from_walls(const Model& model, glm::dvec3 point) {
  return clearance_from_sites(model, point, [&](glm::ivec3 site) {
    const glm::dvec3 centre =
        model.wrapped(model.tank.min + (glm::dvec3(site) + 0.5) * model.pitch);
    if (!model.tank.holds(centre) && (!model.open_top || centre.z < model.tank.max.z)) return true;
    return std::ranges::any_of(model.obstacles, [&](const Box& b) { return b.holds(centre); }) ||
           std::ranges::any_of(model.bodies, [&](const Body& body) {
             return body.mover == kFixed && is_in_body(model, body, {}, centre);
           });
  });
}

Clearance clearance_from_mover(const Model& model, const Body& mover, const MotionSample& sample,
                               glm::dvec3 point) {
  return clearance_from_sites(model, point - offset_of(mover, sample), [&](glm::ivec3 site) {
    return model.obstacle_regions[mover.obstacle].holds(site);
  });
}

double distance_to_bodies(const Model& model, std::span<const BodyState> poses, glm::dvec3 point) {
  double nearest = Clearance{}.distance;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    nearest = std::min(nearest,
                       clearance_from_body(model, model.rigid_bodies[k], poses[k], point).distance);
  }
  return nearest;
}

}  // namespace spillway
