#include "app/panels/view_words.hpp"

#include <fmt/format.h>

#include "app/view/staging.hpp"

namespace spillway::app {

std::vector<std::string> view_words(const Look& look, const render::Camera& camera,
                                    const Tuning& tuning, const Model& model) {
  std::vector<std::string> words = {"--view", std::string(kViewNames.at(look.view()))};
  if (look.cut && model.dimension == 3)
    words.insert(words.end(),
                 {"--cut", fmt::format("{}={:.3g}", "xyz"[look.cut->axis], look.cut->at)});
  if (look.cells) words.emplace_back("--cells");
  // With "=", since a value may start with a minus.
  if (const glm::vec3 pose = camera.pose(); pose != render::Camera(tank_of(model)).pose())
    words.push_back(fmt::format("--camera={:.0f},{:.0f},{:.3g}", pose.x, pose.y, pose.z));
  if (tuning.tilt != glm::dvec2()) {
    words.push_back(fmt::format("--tilt={}", tuning.tilt.x) +
                    (tuning.tilt.y != 0 ? fmt::format(",{}", tuning.tilt.y) : ""));
  }
  if (tuning.viscosity)
    words.insert(words.end(), {"--viscosity", fmt::format("{:.3g}", *tuning.viscosity)});
  return words;
}

}  // namespace spillway::app
