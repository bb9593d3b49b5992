#include "app/view/look.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <glm/common.hpp>

#include "base/failure.hpp"
#include "base/spelling.hpp"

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

Look look_named(std::string_view view, Backend backend) {
  const auto* const found =
      std::ranges::find(kViewNames, view == "neighbors" ? "neighbours" : view);
  if (found == kViewNames.end()) {
    throw bad_input("There is no view '{}'.{} Choose from: {}.", view,
                    did_you_mean(view, kViewNames), fmt::join(kViewNames, ", "));
  }
  Look look;
  look.show(found - kViewNames.begin());
  if (look.paint == Paint::kSm && backend != Backend::kGpu)
    throw Error({Cause::kNoGpu,
                 "Only a launch on a GPU can tell which SM ran a block. --view block needs none."});
  return look;
}

}  // namespace spillway::app
