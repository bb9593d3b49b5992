// Where each panel goes.
#include <cmath>

#include "app/panels/window/demo.hpp"

namespace spillway::app {
namespace {

constexpr float kWaterHeight = 224;
constexpr float kLaunchHeight = 250;

}  // namespace

float Demo::scaled(float length) const { return std::round(length * scale_); }

glm::vec2 Demo::screen_size() const {
  const ImVec2 all = ImGui::GetIO().DisplaySize;
  return {all.x - scaled(lesson_ ? lesson_->width() : 0), all.y};
}

// The side panels give way if the view would grow too narrow for its buttons.
glm::vec2 Demo::column_edges() const {
  const glm::vec2 extra = desk_.columns - kNarrowestColumns;
  const float spare = std::max(screen_size().x / scale_ - 1280 + 60, 0.0F);
  const glm::vec2 widths =
      kNarrowestColumns + extra * std::min(1.0F, spare / std::max(extra.x + extra.y, 1.0F));
  return {scaled(widths.x), screen_size().x - scaled(widths.y)};
}

//   Water  |            | Time
//   Launch |   (view)   |
//          |   Errors   |------------
//   ------- Resources --| Validation
Rect Demo::lay_out_panels() {
  const glm::vec2 screen = screen_size();
  const float left = column_edges().x;
  const float right = column_edges().y;
  const float low =
      screen.y - scaled(76 + 18 * static_cast<float>(desk_.session.resources().size()));
  const float validation_top = screen.y - scaled(262);
  const float errors_top = low - scaled(has_error_to_show(desk_) ? 148 : 52);
  const bool has_probes = !desk_.session.model().probes.empty() && !has_error_to_show(desk_);
  const Rect view{{left, 0}, {right, errors_top - scaled(has_probes ? 165 : 0)}};

  Widgets& ui = desk_.ui;
  ui.panel("Water", {{0, 0}, {left, scaled(kWaterHeight)}}, [&] { water_panel(desk_); });
  ui.panel("Launch", {{0, scaled(kWaterHeight)}, {left, low}}, [&] { launch_panel(desk_); });
  ui.panel("Resources", {{0, low}, {right, screen.y}}, [&] { resources_panel(desk_); });
  ui.panel("Errors", {{left, errors_top}, {right, low}}, [&] { errors_panel(desk_); });
  if (has_probes)
    ui.panel("Probes", {{left, view.max.y}, {right, errors_top}}, [&] { probes_panel(desk_); });
  ui.panel("Time", {{right, 0}, {screen.x, validation_top}}, [&] { time_panel(desk_); });
  ui.panel("Validation", {{right, validation_top}, screen}, [&] { validation_panel(desk_); });
  const auto resize = [&](float& column, float width) {
    column = width / scale_;
    desk_.columns = glm::clamp(desk_.columns, kNarrowestColumns, glm::vec2(kWidestColumn));
  };
  if (const auto x = ui.splitter("Left edge", left, view.max.y)) resize(desk_.columns.x, *x);
  if (const auto x = ui.splitter("Right edge", right, view.max.y))
    resize(desk_.columns.y, screen.x - *x);
  return view;
}

//   Water  |
//   Launch |  Lab
//   (view) |---------
//          |  Errors
Rect Demo::lay_out_lab() {
  const glm::vec2 screen = screen_size();
  const float left = scaled(kNarrowestColumns.x);
  const float errors_top = screen.y - scaled(has_error_to_show(desk_) ? 126 : 52);
  const Rect view{{0, scaled(kWaterHeight + kLaunchHeight)}, {left, screen.y}};

  Widgets& ui = desk_.ui;
  ui.panel("Water", {{0, 0}, {left, scaled(kWaterHeight)}}, [&] { water_panel(desk_); });
  ui.panel("Launch", {{0, scaled(kWaterHeight)}, {left, view.min.y}}, [&] { launch_panel(desk_); });
  ui.panel("Lab", {{left, 0}, {screen.x, errors_top}}, [&] { lab_.draw(desk_); });
  ui.panel("Errors", {{left, errors_top}, screen}, [&] { errors_panel(desk_); });
  return view;
}

//   Water  |  (view)
//   Launch |  Errors, if there are any
Rect Demo::lay_out_few() {
  const glm::vec2 screen = screen_size();
  const float left = desk_.water_alone ? 0 : scaled(kNarrowestColumns.x);
  const Rect view{{left, 0}, {screen.x, screen.y - scaled(has_error_to_show(desk_) ? 148 : 0)}};

  Widgets& ui = desk_.ui;
  if (!desk_.water_alone) {
    ui.panel("Water", {{0, 0}, {left, scaled(kWaterHeight)}}, [&] { water_panel(desk_); });
    ui.panel("Launch", {{0, scaled(kWaterHeight)}, {left, screen.y}}, [&] { launch_panel(desk_); });
  }
  if (has_error_to_show(desk_))
    ui.panel("Errors", {{left, view.max.y}, screen}, [&] { errors_panel(desk_); });
  return view;
}

Rect Demo::lay_out() {
  desk_.ui.begin_frame();
  const bool few = desk_.projector || desk_.water_alone;
  const Rect view = [&] {
    if (desk_.lab_is_open) return lay_out_lab();
    return few ? lay_out_few() : lay_out_panels();
  }();
  desk_.ui.panel("View", view, [&] { view_panel(desk_); }, true);
  if (lesson_) {
    const ImVec2 all = ImGui::GetIO().DisplaySize;
    desk_.ui.panel("Lesson", {{screen_size().x, 0}, {all.x, all.y}}, [&] { lesson_->draw(desk_); });
  }
  if (!desk_.lab_is_open && !desk_.shows_help) {
    tour_card(desk_, view);
    warnings_card(desk_, view);
  }
  help_overlay(desk_);
  return view;
}

}  // namespace spillway::app
