// Where the rigid bodies are at one time, and how far a point is from them and from the walls.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "sim/scene/walls.hpp"
#include "sim/state.hpp"

namespace spillway {

// One for each of the model's rigid bodies: the free ones as given, and the others at that time.
std::vector<BodyState> poses_at(const Model& model, double time, std::span<const BodyState> free);

// The free bodies at time zero.
std::vector<BodyState> initial_bodies(const Model& model);

// From the body's own frame to the model's.
inline glm::dvec3 placed(const BodyState& pose, glm::dvec3 in_body) {
  return glm::dvec3(pose.position) + glm::dquat(pose.orientation) * in_body;
}

// The walls, with the position, normal and velocity that the poses give to the rigid bodies' own.
std::vector<WallParticle> with_poses(const Model& model, std::span<const WallParticle> walls,
                                     std::span<const BodyState> poses);

Clearance clearance_from_body(const Model& model, const RigidBody& body, const BodyState& pose,
                              glm::dvec3 point);

// The next two are exact only within half a spacing of the surface. This one is for the tank and
// the fixed obstacles. An outlet counts as closed, so that no body passes through it.
Clearance clearance_from_walls(const Model& model, glm::dvec3 point);
Clearance clearance_from_mover(const Model& model, const Body& mover, const MotionSample& sample,
                               glm::dvec3 point);

// The distance to the nearest free or scripted body.
double distance_to_bodies(const Model& model, std::span<const BodyState> poses, glm::dvec3 point);

}  // namespace spillway
