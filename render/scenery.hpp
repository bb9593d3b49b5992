// Draws all but the water: the floor, the obstacles and the tank's edges.
#pragma once

#include "render/stage.hpp"

namespace spillway::render {

class Scenery {
 public:
  explicit Scenery(const Stage& stage);

  // `shadows` covers the plate. Particles are drawn over a dark floor, so that their colours stand
  // out.
  void draw(const Shot& shot, bool dark_floor, const Texture* shadows = nullptr) const;
  // Into a target of integers that covers the plate.
  void cast_shadows(const Shot& shot) const;

  // The floor, which reaches past the tank: its corner and its size, in x and y.
  [[nodiscard]] glm::vec4 plate() const { return plate_; }

 private:
  void draw_part(std::size_t part, GLenum mode) const;
  void draw_obstacles(const Shot& shot, const Shader& shader, bool in_colour) const;

  glm::vec4 plate_{};
  Mesh mesh_;
  std::vector<int> starts_;  // of the floor, the edges, the boxes, each body, and the end
  Shader solid_{"solid"};
  Shader floor_{"solid", "floor"};
  Shader shadow_{"shadow"};
};

}  // namespace spillway::render
