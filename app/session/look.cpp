#include "app/session/look.hpp"

#include <glm/common.hpp>

namespace spillway::app {

void Look::show(std::size_t view) {
  surface = view == 0;
  if (!surface) paint = static_cast<Paint>(view - 1);
}

glm::vec4 Look::plane(const Model& model) const {
  if (!cut || model.dimension == 2) return {};
  const int axis = cut->axis;
  const float sign = axis == 1 ? -1 : 1;
  glm::vec4 plane{};
  plane[axis] = sign;
  plane.w =
      -sign * static_cast<float>(glm::mix(model.tank.min[axis], model.tank.max[axis], cut->at));
  return plane;
}

}  // namespace spillway::app
