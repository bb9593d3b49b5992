// What there is to draw, and from where.
#pragma once

#include <glm/vec4.hpp>
#include <vector>

#include "render/gl_objects.hpp"
#include "render/solids.hpp"

namespace spillway::render {

// A particle with this value is drawn grey.
constexpr float kNoValue = -1e38F;

struct Colouring {
  std::vector<glm::vec3> palette;  // 2 to 16 colours
  bool categories = false;         // values are whole numbers, which pick colours round and round
  glm::vec2 range{0, 1};           // otherwise, the values at the palette's two ends
};

struct Stage {
  Bounds tank;  // flat, in y, for a 2D scene
  bool open_top = false;
  std::vector<Bounds> obstacles;
  float particle_diameter = 0;
  std::size_t particle_count = 0;
  std::vector<Solid> bodies = {};       // obstacles of any shape, which may move
  float spacing = 0;                    // between particles; only a surface needs it
  std::vector<glm::vec3> colours = {};  // of the last so many bodies; the others are like stone

  [[nodiscard]] bool is_flat() const { return tank.min.y == tank.max.y; }
};

// Where the stage is at one moment.
struct Posture {
  glm::mat4 tank{1};
  std::vector<glm::vec3> bodies = {};  // their offsets within it
  // The water is left out where dot(cut, (position, 1)) > 0. The plane must face along an axis.
  glm::vec4 cut{};
  std::vector<glm::mat4> turns = {};  // of the bodies, before their offsets

  // From the body's own triangles to the tank.
  [[nodiscard]] glm::mat4 place_of(std::size_t body) const;
};

// In pixels, from the bottom left.
struct Viewport {
  glm::ivec2 corner{};
  glm::ivec2 size{};

  void apply() const { glViewport(corner.x, corner.y, size.x, size.y); }
};

// One picture's worth of what assets/shaders/common.glsl declares.
struct Shot {
  Shot(const Stage& on, const Camera& camera, glm::ivec2 pixels, const Posture& in,
       const Colouring& with);

  void use(const Shader& shader) const;
  // In the middle of the tank.
  [[nodiscard]] float pixels_per_spacing() const;

  const Stage& stage;
  const Posture& posture;
  const Colouring& colouring;
  glm::ivec2 size;
  glm::mat4 view{};
  glm::mat4 projection{};
  float focal;
};

}  // namespace spillway::render
