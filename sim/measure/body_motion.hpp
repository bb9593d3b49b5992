// The motion of the free bodies, in the coordinates and the units of a scene file.
#pragma once

#include <string>
#include <vector>

#include "sim/scene/model.hpp"
#include "sim/state.hpp"

namespace spillway {

// In 2D, the vectors have two numbers, and the angles have one, which counts anticlockwise.
struct BodyMotion {
  std::vector<double> position;  // of the centre of mass
  std::vector<double> rotation;  // degrees about x, y and then z, since the start
  std::vector<double> velocity;
  std::vector<double> angular_velocity;  // degrees a second
};

BodyMotion motion_of(const Model& model, const BodyState& body);

// The names, with units, and the values of all those numbers for all bodies.
std::vector<std::string> body_columns(const Model& model);
std::vector<double> body_row(const Model& model, std::span<const BodyState> bodies);

}  // namespace spillway
