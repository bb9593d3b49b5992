// The water's way from a solver into OpenGL, for one scene.
#pragma once

#include "app/window/session.hpp"
#include "render/particle_view.hpp"

namespace spillway::app {

enum class Route : std::uint8_t { kInterop, kHostCopy, kZeroCopy, kFromCpu };
std::string_view name(Route route);

render::Stage stage_of(const Model& model);

class Picture {
 public:
  // Interop is given up quietly where it does not work, as on WSL and on hybrid laptops.
  Picture(const Session& session, bool allow_interop);

  // Throws Error.
  void fetch(const Session& session, Paint paint);

  [[nodiscard]] const render::ParticleView& view() const { return view_; }
  [[nodiscard]] Route route() const { return route_; }

 private:
  [[nodiscard]] bool fetch_by_interop(gpu::GpuSolver& solver, Paint paint);

  render::ParticleView view_;
  gpu::Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> shared_buffer_;
  Route route_ = Route::kFromCpu;
};

}  // namespace spillway::app
