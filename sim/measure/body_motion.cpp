#include "sim/measure/body_motion.hpp"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

namespace spillway {

BodyMotion motion_of(const Model& model, const BodyState& body) {
  const glm::dvec3 position = model.centre + glm::dvec3(body.position);
  const glm::dvec3 spin = glm::degrees(glm::dvec3(body.angular_velocity));
  const glm::dquat turn(body.orientation);
  if (model.dimension == 2) {
    const double angle = std::remainder(glm::degrees(-2 * std::atan2(turn.y, turn.w)), 360);
    return {{position.x, position.z}, {angle}, {body.velocity.x, body.velocity.z}, {-spin.y}};
  }
  const auto listed = [](glm::dvec3 v) { return std::vector{v.x, v.y, v.z}; };
  return {listed(position), listed(glm::degrees(glm::eulerAngles(turn))), listed(body.velocity),
          listed(spin)};
}

std::vector<std::string> body_columns(const Model& model) {
  std::vector<std::string> columns;
  for (const FreeBody& body : model.scene.bodies) {
    const auto add = [&](std::string_view quantity, std::string_view unit, bool is_angle) {
      const std::string start = body.region.name + std::string(quantity);
      if (is_angle && model.dimension == 2) {
        columns.push_back(fmt::format("{}_{}", start, unit));
        return;
      }
      for (const char axis : std::string_view("xyz").substr(0, model.dimension))
        columns.push_back(fmt::format("{}_{}_{}", start, axis, unit));
    };
    add("", "m", false);
    add("_angle", "deg", true);
    add("_velocity", "m_per_s", false);
    add("_angular_velocity", "deg_per_s", true);
  }
  return columns;
}

std::vector<double> body_row(const Model& model, std::span<const BodyState> bodies) {
  std::vector<double> row;
  for (const BodyState& body : bodies) {
    const auto [position, rotation, velocity, angular_velocity] = motion_of(model, body);
    for (const auto* part : {&position, &rotation, &velocity, &angular_velocity})
      row.insert(row.end(), part->begin(), part->end());
  }
  return row;
}

}  // namespace spillway
