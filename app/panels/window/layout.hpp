// Puts each panel of the table in its place, and draws it.
#pragma once

#include <optional>
#include <vector>

#include "app/panels/lesson.hpp"
#include "app/panels/panel_table.hpp"

namespace spillway::app {

class Layout {
 public:
  Layout();

  // Draws the panels, the lesson beside them, and the cards over them. Returns the rectangle in
  // which the water is to be drawn.
  [[nodiscard]] Rect draw(Desk& desk, float scale, std::optional<LessonPanel>& lesson);

 private:
  std::vector<Panel> panels_;
};

}  // namespace spillway::app
