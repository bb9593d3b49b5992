// The colours of particles, and the scale that explains them.
#pragma once

#include <string>

#include "render/stage.hpp"
#include "sim/paint.hpp"

namespace spillway::app {

struct Legend {
  std::string title;
  const char* help;
  std::string low;
  std::string high;
  render::Colouring colouring;
};

// The scales are fixed by the scene, so that a colour means the same from one frame to the next.
Legend legend_of(const Model& model, Paint paint);
Legend error_legend();

}  // namespace spillway::app
