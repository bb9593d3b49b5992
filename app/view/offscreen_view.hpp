// Pictures of a solver's water, drawn with no window. Only the thread that made it may use it.
#pragma once

#include "app/view/picture.hpp"
#include "render/image.hpp"
#include "render/surface.hpp"

namespace spillway::app {

// Everything here throws Error.
class OffscreenView {
 public:
  // It draws `supersample` times finer than `size`, for smooth edges.
  OffscreenView(const Model& model, const Look& look, glm::ivec2 size, int supersample);

  // These two wait until OpenGL has finished, so that they can be timed.
  void fetch(Solver& solver, const gpu::Plan& plan, glm::dvec2 tilt, bool allow_interop);
  void draw(const render::Camera& camera);

  [[nodiscard]] render::Image image() const;
  [[nodiscard]] Route route() const { return picture_.route(); }

 private:
  Look look_;
  glm::ivec2 canvas_;
  int supersample_;
  std::unique_ptr<render::Surface> surface_;  // before all that lives in its context
  std::optional<render::WaterView> water_;
  Picture picture_;
};

}  // namespace spillway::app
