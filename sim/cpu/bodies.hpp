// The motion of free rigid bodies, as in kernels/contacts.cu and kernels/move_bodies.cu, which
// explain it.
#pragma once

#include "sim/scene/poses.hpp"

namespace spillway::cpu {

struct ForceAndTorque {
  glm::dvec3 force{};
  glm::dvec3 torque{};  // about the centre of mass
};

// The pose after so many seconds at its present velocities.
BodyState coasted(BodyState pose, float seconds);

// Adds the contacts to the load of each free body. `sample` and `poses` are those of the midstep.
void add_contacts(const Model& model, const MotionSample& sample, std::span<const BodyState> poses,
                  std::span<ForceAndTorque> loads);

// `body_force` is the force on a kilogram at the centre of mass, and `tank` is at the midstep.
BodyState advanced_body(const Model& model, std::size_t index, const BodyState& start,
                        const ForceAndTorque& load, glm::dvec3 body_force, const MotionSample& tank,
                        float dt);

}  // namespace spillway::cpu
