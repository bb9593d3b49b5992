// One frame of the window: the panels, the steps, the transfer and the drawing.
#pragma once

#include <optional>

#include "app/panels/panels.hpp"
#include "app/window/gui.hpp"
#include "app/window/picture.hpp"

namespace spillway::app {

struct DemoOptions {
  std::optional<float> scale;
  bool allow_interop = true;
};

struct FrameRequests {
  bool screenshot = false;
  bool quit = false;
};

class Demo {
 public:
  Demo(Session& session, const render::Surface& surface, const DemoOptions& options);

  // Draws a frame, and leaves presenting it to the caller.
  FrameRequests frame();

  [[nodiscard]] std::int64_t frames() const { return desk_.pace.frames(); }
  [[nodiscard]] const render::Surface& surface() const { return surface_; }
  [[nodiscard]] const Desk& desk() const { return desk_; }

 private:
  [[nodiscard]] FrameRequests read_keys();
  [[nodiscard]] Rect lay_out_panels(float scale);
  void follow_scene();
  void transfer();
  void draw_water(const Rect& view) const;

  const render::Surface& surface_;
  Gui gui_;
  Desk desk_;
  std::unique_ptr<Picture> picture_;
  int pictured_scene_ = 0;
};

}  // namespace spillway::app
