#include "app/view/offscreen_view.hpp"

#include "app/view/staging.hpp"

namespace spillway::app {
namespace {

std::unique_ptr<render::Surface> open_canvas(glm::ivec2 size, const Look& look) {
  try {
    std::unique_ptr<render::Surface> surface = render::open_offscreen(size);
    if (look.surface && !render::can_compute())
      throw render::GraphicsError("a surface takes OpenGL 4.4; try --software-gl or --view speed");
    return surface;
  } catch (const render::GraphicsError& error) {
    throw Error({Cause::kNoGpu, fmt::format("Cannot draw: {}.", error.what())});
  }
}

}  // namespace

OffscreenView::OffscreenView(const Model& model, const Look& look, glm::ivec2 size, int supersample)
    : look_(look),
      canvas_(size * supersample),
      supersample_(supersample),
      surface_(open_canvas(canvas_, look)),
      picture_(model) {
  if (render::can_compute()) water_.emplace();
}

void OffscreenView::fetch(Solver& solver, const gpu::Plan& plan, glm::dvec2 tilt,
                          bool allow_interop) {
  picture_.posture = posture_of(solver, tilt);
  picture_.posture.cut = look_.plane(solver.model());
  picture_.fetch(solver, plan, look_, allow_interop);
  glFinish();
}

void OffscreenView::draw(const render::Camera& camera) {
  clear_background(canvas_);
  picture_.draw(water_ ? &*water_ : nullptr, camera, {{}, canvas_});
  glFinish();
  if (glGetError() == GL_OUT_OF_MEMORY)
    throw bad_input("OpenGL ran out of memory. Use a smaller --size or fewer particles.");
}

render::Image OffscreenView::image() const {
  return render::shrunk(render::capture(canvas_), supersample_);
}

}  // namespace spillway::app
