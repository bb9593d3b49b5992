// Pictures of the water, as `spillway render` draws them.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "app/view/offscreen_view.hpp"
#include "app/view/staging.hpp"
#include "python/shared_solver.hpp"

namespace spillway::python {
namespace {

namespace nb = nanobind;

// A process may have one that is open at a time, and only one thread may use it.
class Painter {
 public:
  Painter(const Solver& solver, const std::string& view, std::array<int, 2> size,
          const std::optional<std::array<float, 3>>& pose)
      : camera_(app::tank_of(solver.model())),
        plan_(gpu::make_plan(solver.model(), solver.settings_in_use(), gpu::default_card())) {
    constexpr int kSupersample = 2;
    if (std::ranges::min(size) < 16 || std::ranges::max(size) > 4096)
      throw bad_input("A picture has 16 to 4096 pixels on each side, not {} by {}.", size[0],
                      size[1]);
    if (pose) {
      const glm::vec3 given((*pose)[0], (*pose)[1], (*pose)[2]);
      if (!(glm::length(given) < 1e9F && given.z > 0))
        throw bad_input(
            "The camera takes yaw and pitch in degrees and a zoom, such as (26, 26, 1).");
      camera_.set_pose(given);
    }
    view_ = std::make_unique<app::OffscreenView>(solver.model(),
                                                 app::look_named(view, solver.backend()),
                                                 glm::ivec2(size[0], size[1]), kSupersample);
  }

  // Three bytes a pixel, from the top row down.
  nb::bytes draw(SharedSolver& shared) {
    const render::Image image = shared.use([&](Solver& solver) {
      if (!view_) throw bad_input("The picture has been closed.");
      view_->fetch(solver, plan_, {}, true);
      view_->draw(camera_);
      return view_->image();
    });
    return nb::bytes(image.rgb.data(), image.rgb.size());
  }

  void close() { view_.reset(); }

 private:
  render::Camera camera_;
  gpu::Plan plan_;
  std::unique_ptr<app::OffscreenView> view_;
};

}  // namespace

void bind_pictures(nb::module_& module) {
  nb::class_<Painter>(module, "Painter")
      .def(
          "__init__",
          [](Painter* self, SharedSolver& shared, const std::string& view, std::array<int, 2> size,
             const std::optional<std::array<float, 3>>& camera) {
            shared.use(
                [&](const Solver& solver) { new (self) Painter(solver, view, size, camera); });
          },
          nb::arg("solver"), nb::arg("view"), nb::arg("size"), nb::arg("camera").none())
      .def("draw", &Painter::draw)
      .def("close", &Painter::close);
}

}  // namespace spillway::python
