// The water's way from a solver into OpenGL, for one scene.
#pragma once

#include "app/view/legend.hpp"
#include "app/view/look.hpp"
#include "device/runtime/runtime.hpp"
#include "render/water_view.hpp"
#include "sim/gpu/gpu_control.hpp"

namespace spillway::app {

enum class Route : std::uint8_t { kInterop, kHostCopy, kZeroCopy, kFromCpu };
std::string_view name(Route route);

class Picture {
 public:
  explicit Picture(const Model& model);

  // `plan` gives blocks and warps to a solver that has none. A host copy takes over where interop
  // does not work, as on WSL and on hybrid laptops. Throws Error.
  void fetch(Solver& solver, const gpu::Plan& plan, const Look& look, bool allow_interop);
  // Particles that came from elsewhere.
  void show(std::span<const glm::vec4> particles, const Legend& legend);

  // As it was fetched, over a cleared background. Without `water`, there is no surface.
  void draw(render::WaterView* water, const render::Camera& camera,
            const render::Viewport& viewport) const;

  [[nodiscard]] const render::Stage& stage() const { return view_.stage(); }
  [[nodiscard]] Route route() const { return route_; }

  render::Posture posture;

 private:
  [[nodiscard]] bool fetch_by_interop(gpu::GpuControl& solver, Paint paint);

  render::ParticleView view_;
  std::unique_ptr<gpu::SharedGlBuffer> shared_buffer_;
  std::optional<render::Colouring> colouring_;  // unset: the values are foam, for a surface
  bool interop_failed_ = false;
  Route route_ = Route::kFromCpu;
};

void clear_background(glm::ivec2 pixels);

}  // namespace spillway::app
