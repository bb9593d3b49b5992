// The panels, a file each, and the desk that they share.
#pragma once

#include "app/panels/widgets.hpp"
#include "app/window/live_validation.hpp"
#include "app/window/pace.hpp"
#include "app/window/picture.hpp"
#include "app/window/session.hpp"

namespace spillway::app {

struct Desk {
  Session& session;
  Pace pace = {};
  LiveValidation validation = {};
  Widgets ui = {};
  render::Camera camera = render::Camera();
  Paint paint = Paint::kSpeed;
  bool draw_errors = true;
  bool allow_interop = true;
  std::string_view route = {};  // by which the last picture reached OpenGL

  void step_once() {
    session.paused = true;
    session.advance(1, nullptr);
  }
  void frame_tank() { camera = render::Camera(stage_of(session.solver().model()).tank); }
  [[nodiscard]] bool shows_errors() const { return draw_errors && validation.is_current(session); }
};

void water_panel(Desk& desk);
void launch_panel(Desk& desk);
void resources_panel(Desk& desk);
void errors_panel(Desk& desk);
void time_panel(Desk& desk);
void validation_panel(Desk& desk);
void view_panel(Desk& desk);  // the legend over the water, and the mouse's hold on the camera

bool has_error_to_show(const Desk& desk);

struct Legend {
  std::string title;
  const char* help;
  std::string low;
  std::string high;
  render::Colouring colouring;
};

Legend legend_of(const Desk& desk);

}  // namespace spillway::app
