// The table of panels, and how a panel says where it goes.
//
// The window has four areas. In each, the panels lie from top to bottom in the order of the table.
//
//    kLeft | kCentre | kRight
//   -----------------|
//        kBottom     |
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

// One row for each panel. It names a function in the panel's own file, which returns a Panel.
// The table is a macro so that the one row both declares the function and adds it to the window.
#define SPILLWAY_PANELS(ROW) \
  ROW(water_panel)           \
  ROW(launch_panel)          \
  ROW(view_panel)            \
  ROW(lab_panel)             \
  ROW(probes_panel)          \
  ROW(errors_panel)          \
  ROW(resources_panel)       \
  ROW(counts_panel)          \
  ROW(time_panel)            \
  ROW(validation_panel)

namespace spillway::app {

struct Desk;

// The user switches between these with the keys L, B and M.
enum class Arrangement : std::uint8_t { kNormal, kLab, kProjector, kWaterAlone };

enum class Area : std::uint8_t { kLeft, kCentre, kRight, kBottom };

struct Place {
  Area area;
  // In pixels at a scale of one. Panels with no height share what the others leave of their area.
  // A panel in kBottom must have a height.
  std::optional<float> height = {};
};

struct Panel {
  const char* title;
  // Called in every frame. It returns nothing if the panel is hidden.
  std::optional<Place> (*place)(const Desk& desk, Arrangement arrangement);
  // It lives as long as the window, so a lambda can keep the panel's own state in its captures.
  std::function<void(Desk&)> draw;
  bool bare = false;  // it has no title and no background
};

#define SPILLWAY_DECLARE_PANEL(function) Panel function();
SPILLWAY_PANELS(SPILLWAY_DECLARE_PANEL)
#undef SPILLWAY_DECLARE_PANEL

}  // namespace spillway::app
