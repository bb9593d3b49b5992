#include "sim/measure/verify/verify.hpp"

#include <algorithm>
#include <array>

namespace spillway {

Scene VerifyOptions::scene(const std::string& name) const {
  Scene scene = load_scene(name);
  if (spacing) scene.spacing = *spacing;
  if (particles) scene.spacing = spacing_for(scene, *particles);
  return scene;
}

std::span<const VerifyCase> verify_cases() {
  static constexpr std::array<VerifyCase, 16> kCases = {
      {{"hydrostatic", verify_hydrostatic},
       {"poiseuille", verify_poiseuille},
       {"taylor-green", verify_taylor_green},
       {"cavity", verify_cavity},
       {"martin-moyce", verify_martin_moyce},
       {"spheric2", verify_spheric2},
       {"standing-wave", verify_standing_wave},
       {"viscous-wave", verify_viscous_wave},
       {"flume", verify_flume, true},
       {"kramer-sphere", verify_kramer_sphere, true},
       {"ren-box", verify_ren_box, true},
       {"draught", verify_draught},
       {"sharp-weir", verify_sharp_weir, true},
       {"ogee", verify_ogee, true},
       {"rough-channel", verify_rough_channel, true},
       {"cylinder", verify_cylinder, true}}};
  return kCases;
}

double interpolate(const std::vector<glm::dvec2>& points, double x) {
  const auto after = std::lower_bound(points.begin() + 1, points.end() - 1, x,
                                      [](glm::dvec2 p, double at) { return p.x < at; });
  const glm::dvec2 before = after[-1];
  return before.y + (after->y - before.y) * (x - before.x) / (after->x - before.x);
}

}  // namespace spillway
