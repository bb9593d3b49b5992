// The walls as the solvers need them: their particles, and where each solid is at a given time.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>

#include "sim/scene/model.hpp"

namespace spillway {

// What a wall particle has besides a position. Plain scenes need none of it.
struct WallParticle {
  glm::vec3 rest{};      // its position before any motion
  int mover = kFixed;    // which of the moving obstacles carries it
  glm::vec3 normal{};    // a unit vector toward the water; not set for plain walls
  glm::vec3 velocity{};  // of a lid, which slides without going anywhere
  int rigid_body = -1;   // which of the rigid bodies carries it
  glm::vec3 arm{};       // its position in that body's frame
};

// In the order of wall_positions(): the fixed ones, each mover's, and each rigid body's.
std::vector<WallParticle> wall_particles(const Model& model);

// The solvers work in the tank's frame. A moving tank's walls are at rest there, and gravity turns.
struct MotionSample {
  glm::dvec3 gravity{};           // less the tank's acceleration
  glm::dvec3 angular_velocity{};  // the tank's, in radians a second
  glm::dvec3 angular_acceleration{};
  std::array<Pose, kMostMovers> movers{};
};

// A motion is sampled once in each longest step, and joined by straight lines, so that the GPU's
// table of it is all of it. Throws Error if a formula fails.
MotionSample motion_at(const Model& model, double time);

glm::dvec3 offset_of(const Body& body, const MotionSample& sample);
bool is_in_body(const Model& model, const Body& body, const MotionSample& sample, glm::dvec3 point);

// Of the eight corners of a cube that reaches `margin` from the point.
int corners_in_bodies(const Model& model, const MotionSample& sample, glm::dvec3 point,
                      double margin);

// From the tank's frame to the scene's, which stays still.
class Placement {
 public:
  Placement(const Model& model, double time);

  [[nodiscard]] glm::dvec3 position(glm::dvec3 in_tank) const {
    return shift_ + turned(in_tank - pivot_);
  }
  [[nodiscard]] glm::dvec3 velocity(glm::dvec3 in_tank, glm::dvec3 velocity) const;
  [[nodiscard]] glm::dvec3 turned(glm::dvec3 vector) const { return turn_ * vector; }

 private:
  glm::dvec3 pivot_{};
  glm::dvec3 shift_;
  glm::dvec3 drift_{};
  glm::dvec3 spin_{};
  glm::dmat3 turn_{1};
};

}  // namespace spillway
