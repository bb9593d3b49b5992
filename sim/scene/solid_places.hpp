// The obstacles and then the free bodies, as one list of solids for pictures and output files.
#pragma once

#include "sim/scene/poses.hpp"

namespace spillway {

// It takes a point of a solid, in the model's coordinates, from the scene's place to today's.
struct SolidPlace {
  glm::dvec3 offset{};  // of the pivot
  glm::dvec3 pivot{};   // in the scene's place; of a free body, its centre of mass
  glm::dquat turn{1, 0, 0, 0};

  [[nodiscard]] glm::dvec3 operator()(glm::dvec3 point) const {
    return pivot + offset + turn * (point - pivot);
  }
};

std::vector<SolidPlace> solid_places(const Model& model, double time,
                                     std::span<const BodyState> free_bodies);

}  // namespace spillway
