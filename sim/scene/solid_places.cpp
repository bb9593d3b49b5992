#include "sim/scene/solid_places.hpp"

namespace spillway {

std::vector<SolidPlace> solid_places(const Model& model, double time,
                                     std::span<const BodyState> free_bodies) {
  const std::size_t obstacles = model.obstacle_regions.size();
  std::vector<SolidPlace> places(obstacles + free_bodies.size());
  const MotionSample now = motion_at(model, time);
  for (const Body& body : model.bodies) places[body.obstacle].offset = offset_of(body, now);
  const std::vector<BodyState> poses = poses_at(model, time, free_bodies);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const RigidBody& body = model.rigid_bodies[k];
    if (body.drive == Drive::kInlet) continue;
    const glm::dvec3 pivot = body.home - body.start_shift;
    places[body.source + (body.drive == Drive::kFree ? obstacles : 0)] = {
        glm::dvec3(poses[k].position) - pivot, pivot, glm::dquat(poses[k].orientation)};
  }
  return places;
}

}  // namespace spillway
