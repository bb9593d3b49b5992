// A set of wall particles that move and turn together, and the places where water enters and
// leaves.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <memory>

#include "sim/scene/distance_field.hpp"
#include "sim/scene/scene.hpp"

namespace spillway {

// What moves it: forces, an obstacle's motion that turns, or an inlet's flow.
enum class Drive : std::uint8_t { kFree, kScripted, kInlet };

// In the body's own frame, whose zero is the body's `home`, and whose axes start as the scene's.
struct BodyShape {
  std::vector<glm::vec3> particles;
  std::vector<glm::vec3> normals;  // of each particle, toward the water
  DistanceField distances;         // empty for an inlet
  Box bounds;                      // of the particles
  double radius = 0;               // the distance to the furthest particle
};

struct RigidBody {
  Drive drive = Drive::kFree;
  std::size_t source = 0;  // its index among the scene's bodies, obstacles or inlets
  glm::dvec3 home{};       // where its centre of mass, or its pivot, starts
  std::shared_ptr<const BodyShape> shape = {};
  int motion = -1;  // of a scripted body: its place in Model::motions
  double mass = 0;  // these two of a free body
  glm::dmat3 inertia{1};
  glm::dvec3 start_shift{};  // from the scene's place to `home`, to fit the lattice around it
};

// An inlet is a piece of the tank's wall that moves inward with the water. Each time that its first
// layer of particles reaches the tank's side, that layer becomes water, and the wall goes back by
// one layer.
struct PlacedInlet {
  std::size_t body = 0;  // its place in Model::rigid_bodies
  int layer_size = 0;    // that body's first so many particles are its first layer
  glm::dvec3 direction{};
  double pitch = 0;  // the distance between two layers
  double speed = 0;
  double ramp = 0;
  Box buffer = {};  // in the tank. The water in it has the inlet's velocity.

  [[nodiscard]] double speed_at(double time) const {
    return time < ramp ? speed * time / ramp : speed;
  }
  [[nodiscard]] double distance_at(double time) const {
    return speed * (time < ramp ? time * time / (2 * ramp) : time - ramp / 2);
  }
  // How many layers have entered.
  [[nodiscard]] double layers_at(double time) const {
    return std::floor(distance_at(time) / pitch + 0.5);
  }
};

// An outlet is a hole in the tank's wall. The water in the hole is called its buffer.
struct PlacedOutlet {
  Box buffer;
  Box beyond;  // water that gets here has left
  glm::dvec3 outward{};
  double face = 0;  // dot(outward, x) on the tank's side
  // Without this, the buffer is ordinary water. With it, the buffer has the pressure below.
  bool holds_pressure = false;
  double least_pressure = 0;
  glm::dvec3 specific_weight{};  // rho_0 g, or zero if there is no level
  glm::dvec3 on_level{};         // a point at the level

  [[nodiscard]] double pressure_at(glm::dvec3 point) const {
    return least_pressure + std::max(glm::dot(specific_weight, point - on_level), 0.0);
  }
};

}  // namespace spillway
