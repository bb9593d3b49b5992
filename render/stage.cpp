#include "render/stage.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace spillway::render {
namespace {

float depth_of_middle(const Shot& shot) {
  return -(shot.view * glm::vec4(0.5F * (shot.stage.tank.min + shot.stage.tank.max), 1)).z;
}

}  // namespace

glm::mat4 Posture::place_of(std::size_t body) const {
  glm::mat4 place = body < turns.size() ? turns[body] : glm::mat4(1);
  if (body < bodies.size()) place[3] += glm::vec4(bodies[body], 0);
  return place;
}

Shot::Shot(const Stage& on, const Camera& camera, glm::ivec2 pixels, const Posture& in,
           const Colouring& with)
    : stage(on),
      posture(in),
      colouring(with),
      size(pixels),
      focal(Camera::focal_length() * static_cast<float>(pixels.y)) {
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  view = camera.view(aspect) * posture.tank;
  projection = camera.projection(aspect);
}

float Shot::pixels_per_spacing() const {
  return stage.spacing * focal / std::max(depth_of_middle(*this), stage.spacing);
}

void Shot::use(const Shader& shader) const {
  shader.use();
  shader.set("view", view);
  shader.set("projection", projection);
  shader.set("size", glm::vec2(size));
  shader.set("focal", focal);
  shader.set("cut", posture.cut);
  shader.set("sun", glm::normalize(glm::vec3(-0.3F, 0.22F, 1)));
  shader.set("tank_min", stage.tank.min);
  shader.set("tank_max", stage.tank.max);
  shader.set("open_top", stage.open_top);
  shader.set("spacing", stage.spacing);
  shader.set("particle_diameter", stage.particle_diameter);
  shader.set("palette", colouring.palette);
  shader.set("palette_size", static_cast<int>(colouring.palette.size()));
  shader.set("categories", colouring.categories);
  shader.set("range", colouring.range);

  // As tight as leaves room for spray, since a splat's depth has few bits.
  const float reach = glm::distance(stage.tank.min, stage.tank.max);
  const float nearest = projection[3][2] / (projection[2][2] - 1);
  const float middle = depth_of_middle(*this);
  shader.set("depth_range",
             glm::vec2(std::max(middle - reach, nearest), std::max(middle, nearest) + reach));
}

}  // namespace spillway::render
