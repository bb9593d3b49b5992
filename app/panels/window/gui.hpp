// Dear ImGui and ImPlot, set up for a surface.
#pragma once

#include <optional>

#include "render/surface.hpp"

namespace spillway::app {

class Gui {
 public:
  // Without `scale`, it is the monitor's.
  Gui(const render::Surface& surface, std::optional<float> scale);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  // Returns the scale of this frame, which is smaller than wanted if the panels would not fit.
  // For a projector it is as large as the few panels that are then shown allow.
  float begin_frame(bool projector, float extra_width);
  static void end_frame();

 private:
  const render::Surface& surface_;
  std::optional<float> wanted_scale_;
  float scale_ = 0;
};

}  // namespace spillway::app
