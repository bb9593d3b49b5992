#include "app/window/demo.hpp"

#include <imgui.h>

#include <cmath>

namespace spillway::app {

Demo::Demo(Session& session, const render::Surface& surface, const DemoOptions& options)
    : surface_(surface),
      gui_(surface, options.scale),
      desk_{.session = session, .allow_interop = options.allow_interop} {}

FrameRequests Demo::read_keys() {
  if (!ImGui::GetIO().WantTextInput) {
    Session& session = desk_.session;
    if (ImGui::IsKeyPressed(ImGuiKey_Space, false)) session.paused = !session.paused;
    if (ImGui::IsKeyPressed(ImGuiKey_Period)) desk_.step_once();
    if (ImGui::IsKeyPressed(ImGuiKey_R, false)) session.restart();
    if (ImGui::IsKeyPressed(ImGuiKey_V, false)) desk_.validation.start(session);
    if (ImGui::IsKeyPressed(ImGuiKey_F, false)) desk_.frame_tank();
  }
  return {ImGui::IsKeyPressed(ImGuiKey_F12, false),
          ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Q)};
}

//   Water  |            | Time
//   Launch |   (view)   |
//          |   Errors   |------------
//   ------- Resources --| Validation
Rect Demo::lay_out_panels(float scale) {
  const glm::vec2 screen(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
  const auto scaled = [&](float length) { return std::round(length * scale); };
  const float left = scaled(290);
  const float right = screen.x - scaled(320);
  const float low =
      screen.y - scaled(76 + 18 * static_cast<float>(desk_.session.resources().size()));
  const float launch_top = scaled(224);
  const float validation_top = screen.y - scaled(262);
  const float errors_top = low - scaled(has_error_to_show(desk_) ? 148 : 52);
  const Rect view{{left, 0}, {right, errors_top}};

  Widgets& ui = desk_.ui;
  ui.begin_frame();
  ui.panel("Water", {{0, 0}, {left, launch_top}}, [&] { water_panel(desk_); });
  ui.panel("Launch", {{0, launch_top}, {left, low}}, [&] { launch_panel(desk_); });
  ui.panel("Resources", {{0, low}, {right, screen.y}}, [&] { resources_panel(desk_); });
  ui.panel("Errors", {{left, errors_top}, {right, low}}, [&] { errors_panel(desk_); });
  ui.panel("Time", {{right, 0}, {screen.x, validation_top}}, [&] { time_panel(desk_); });
  ui.panel("Validation", {{right, validation_top}, screen}, [&] { validation_panel(desk_); });
  ui.panel("View", view, [&] { view_panel(desk_); }, true);
  return view;
}

void Demo::follow_scene() {
  if (pictured_scene_ == desk_.session.scenes_opened()) return;
  pictured_scene_ = desk_.session.scenes_opened();
  picture_.reset();
  picture_ = std::make_unique<Picture>(desk_.session);
  desk_.frame_tank();
}

void Demo::transfer() {
  const auto& result = desk_.validation.result();
  if (result && desk_.shows_errors()) {
    picture_->view().upload(result->picture);
  } else {
    desk_.session.attempt(
        [&] { picture_->fetch(desk_.session, desk_.paint, desk_.allow_interop); });
    desk_.route = name(picture_->route());
  }
  glFinish();
}

void Demo::draw_water(const Rect& view) const {
  const glm::ivec2 pixels = surface_.pixels();
  glViewport(0, 0, pixels.x, pixels.y);
  glClearColor(0.055F, 0.065F, 0.085F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 density(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
  const render::Viewport viewport{glm::vec2(view.min.x, io.DisplaySize.y - view.max.y) * density,
                                  (view.max - view.min) * density};
  picture_->view().draw(desk_.camera, viewport, legend_of(desk_).colouring);
}

FrameRequests Demo::frame() {
  FrameTime time;
  desk_.session.update();
  time.simulation_ms = desk_.pace.simulate(desk_.session);

  const Stopwatch panels;
  const float scale = gui_.begin_frame();
  const FrameRequests requests = read_keys();
  desk_.validation.update(desk_.session);
  const Rect view = lay_out_panels(scale);
  time.drawing_ms = panels.ms();

  // A click that opened a scene is no part of a frame's cost.
  if (pictured_scene_ != desk_.session.scenes_opened()) time.drawing_ms = 0;
  follow_scene();
  const Stopwatch transferring;
  transfer();
  time.transfer_ms = transferring.ms();

  // Waiting for OpenGL here keeps its time apart from the wait for the monitor.
  const Stopwatch drawing;
  draw_water(view);
  Gui::end_frame();
  glFinish();
  time.drawing_ms += drawing.ms();
  desk_.pace.record(time);
  return requests;
}

}  // namespace spillway::app
