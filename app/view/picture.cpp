#include "app/view/picture.hpp"

#include <algorithm>
#include <array>

#include "app/view/staging.hpp"
#include "sim/gpu/shares.hpp"

namespace spillway::app {

std::string_view name(Route route) {
  constexpr std::array<std::string_view, 4> kNames = {"interop", "host copy", "zero-copy",
                                                      "upload"};
  return kNames.at(static_cast<std::size_t>(route));
}

Picture::Picture(const Model& model) : view_(stage_of(model)) {}

bool Picture::fetch_by_interop(gpu::GpuControl& solver, Paint paint) {
  if (interop_failed_) return false;
  if (!shared_buffer_) shared_buffer_ = gpu::runtime().share_gl_buffer(view_.particle_buffer());
  const auto fill = [&](void* vertices) { solver.paint_into(vertices, paint); };
  if (shared_buffer_ && shared_buffer_->write(fill)) return true;
  (void)gpu::runtime().take_last_error();
  shared_buffer_.reset();
  interop_failed_ = true;
  return false;
}

void Picture::fetch(Solver& solver, const gpu::Plan& plan, const Look& look, bool allow_interop) {
  auto* on_gpu = solver.gpu_control();
  const Paint paint = look.surface ? Paint::kFoam : look.paint;
  colouring_.reset();
  if (!look.surface) colouring_ = legend_of(solver.model(), paint).colouring;
  const Memory memory = solver.settings_in_use().memory;
  if (on_gpu == nullptr) {
    route_ = Route::kFromCpu;
  } else if (paints_into_host(memory)) {
    route_ = Route::kZeroCopy;
  } else {
    allow_interop = allow_interop && solver.backend() == Backend::kGpu;
    route_ = allow_interop && fetch_by_interop(*on_gpu, paint) ? Route::kInterop : Route::kHostCopy;
  }
  if (route_ == Route::kFromCpu) {
    std::vector<glm::vec4> particles;
    gpu::paint_as_planned(solver.model(), plan, solver.state(), paint, particles);
    view_.upload(particles);
  } else if (route_ != Route::kInterop) {
    view_.upload(solver.picture(paint));
  }
}

void Picture::show(std::span<const glm::vec4> particles, const Legend& legend) {
  view_.upload(particles);
  colouring_ = legend.colouring;
}

void Picture::draw(render::WaterView* water, const render::Camera& camera,
                   const render::Viewport& viewport) const {
  // Fewer are large on the screen, which suits the rasteriser better than a thread each.
  constexpr std::size_t kFewestSplatted = 200'000;
  if (!colouring_) {
    if (water != nullptr) water->draw_surface(view_, camera, viewport, posture);
  } else if (water != nullptr && stage().particle_count >= kFewestSplatted) {
    water->draw_splats(view_, camera, viewport, *colouring_, posture);
  } else {
    view_.draw(camera, viewport, *colouring_, posture);
  }
}

void clear_background(glm::ivec2 pixels) {
  glViewport(0, 0, pixels.x, pixels.y);
  glClearColor(0.055F, 0.065F, 0.085F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

}  // namespace spillway::app
