#include "app/panels/window/layout.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"

namespace spillway::app {
namespace {

// A panel that is visible in this frame. Lengths are in the screen's pixels.
struct Visible {
  const Panel* panel;
  Area area;
  std::optional<float> height;
  Rect rect = {};
};

Arrangement arrangement_of(const Desk& desk) {
  if (desk.lab_is_open) return Arrangement::kLab;
  if (desk.water_alone) return Arrangement::kWaterAlone;
  return desk.projector ? Arrangement::kProjector : Arrangement::kNormal;
}

// The widths that the user has chosen shrink if the view would be too narrow for its buttons.
glm::vec2 chosen_widths(const Desk& desk, float unscaled_screen_width) {
  const glm::vec2 extra = desk.columns - kNarrowestColumns;
  const float spare = std::max(unscaled_screen_width - 1280 + 60, 0.0F);
  return kNarrowestColumns + extra * std::min(1.0F, spare / std::max(extra.x + extra.y, 1.0F));
}

// What the panels of one area ask for.
struct Demand {
  int panels = 0;
  int without_height = 0;
  float height = 0;  // of all the others together
};

Demand demand_of(const std::vector<Visible>& visible, Area area) {
  Demand demand;
  for (const Visible& one : visible) {
    if (one.area != area) continue;
    ++demand.panels;
    demand.without_height += one.height ? 0 : 1;
    demand.height += one.height.value_or(0);
  }
  return demand;
}

void stack_in(const Rect& rect, Area area, std::vector<Visible>& visible) {
  const Demand demand = demand_of(visible, area);
  SPILLWAY_ASSERT(area != Area::kBottom || demand.without_height == 0);
  const float share = (rect.max.y - rect.min.y - demand.height) /
                      static_cast<float>(std::max(demand.without_height, 1));
  float top = rect.min.y;
  for (Visible& one : visible) {
    if (one.area != area) continue;
    one.rect = {{rect.min.x, top}, {rect.max.x, top + one.height.value_or(share)}};
    top = one.rect.max.y;
  }
}

// A side column with no panel in it takes no room.
void arrange(std::vector<Visible>& visible, glm::vec2 screen, glm::vec2 widths) {
  const float left = demand_of(visible, Area::kLeft).panels > 0 ? widths.x : 0;
  const float right = screen.x - (demand_of(visible, Area::kRight).panels > 0 ? widths.y : 0);
  const float low = screen.y - demand_of(visible, Area::kBottom).height;
  stack_in({{0, 0}, {left, low}}, Area::kLeft, visible);
  stack_in({{left, 0}, {right, low}}, Area::kCentre, visible);
  stack_in({{right, 0}, screen}, Area::kRight, visible);
  stack_in({{0, low}, {right, screen.y}}, Area::kBottom, visible);
}

// The user sets the width of a side column by dragging an edge of the view.
void draw_splitters(Desk& desk, const Rect& view, float screen_width, float scale) {
  const auto resize = [&](float& column, float width) {
    column = width / scale;
    desk.columns = glm::clamp(desk.columns, kNarrowestColumns, glm::vec2(kWidestColumn));
  };
  if (const auto x = desk.ui.splitter("Left edge", view.min.x, view.max.y))
    resize(desk.columns.x, *x);
  if (const auto x = desk.ui.splitter("Right edge", view.max.x, view.max.y))
    resize(desk.columns.y, screen_width - *x);
}

}  // namespace

#define SPILLWAY_MAKE_PANEL(function) function(),
Layout::Layout() : panels_{SPILLWAY_PANELS(SPILLWAY_MAKE_PANEL)} {}
#undef SPILLWAY_MAKE_PANEL

Rect Layout::draw(Desk& desk, float scale, std::optional<LessonPanel>& lesson) {
  const auto scaled = [&](float length) { return std::round(length * scale); };
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const glm::vec2 screen(window.x - scaled(lesson ? lesson->width() : 0), window.y);
  const Arrangement arrangement = arrangement_of(desk);
  const bool is_resizable = arrangement == Arrangement::kNormal;

  std::vector<Visible> visible;
  for (const Panel& panel : panels_) {
    if (const std::optional<Place> place = panel.place(desk, arrangement)) {
      visible.push_back({&panel, place->area,
                         place->height ? std::optional(scaled(*place->height)) : std::nullopt});
    }
  }
  const glm::vec2 widths = is_resizable ? chosen_widths(desk, screen.x / scale) : kNarrowestColumns;
  arrange(visible, screen, {scaled(widths.x), scaled(widths.y)});

  Widgets& ui = desk.ui;
  ui.begin_frame();
  for (const Visible& one : visible)
    ui.panel(one.panel->title, one.rect, [&] { one.panel->draw(desk); }, one.panel->bare);
  SPILLWAY_ASSERT(ui.panels().size() == visible.size());  // no two panels have the same title

  const Rect view = ui.panels().at("View");
  if (is_resizable) draw_splitters(desk, view, screen.x, scale);
  if (lesson)
    ui.panel("Lesson", {{screen.x, 0}, {window.x, window.y}}, [&] { lesson->draw(desk); });
  if (!desk.lab_is_open && !desk.shows_help) {
    tour_card(desk, view);
    warnings_card(desk, view);
  }
  help_overlay(desk);
  return view;
}

}  // namespace spillway::app
