// The window, which the program opens when no command is named. `lesson` opens it too. With no
// display, the same frames are drawn off screen and the last one is saved.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/cli/child_options.hpp"
#include "app/cli/simulation_options.hpp"
#include "app/cli/view_options.hpp"
#include "app/panels/window/window_options.hpp"
#include "tutorials/grader/lesson.hpp"

namespace spillway::app {

constexpr const char* kWindowSize = "1280x720";
constexpr const char* kLessonWindowSize = "1740x800";  // with room for the lesson's text

struct ShowOptions {
  SimulationOptions simulation;
  std::string arch;
  WindowOptions window;
  TrialOptions trial;
  ViewOptions view;
  bool lab = false;
  std::optional<std::string> tab;
  bool projector = false;
  bool cells = false;

  // These two have no flags. `lesson` sets them.
  const course::Lesson* lesson = nullptr;
  int lesson_step = 1;  // counted from 1
};

// The flags of WindowOptions, except those of its graphics.
void add_window_flags(CLI::App& app, WindowOptions& options);
void add_show_flags(CLI::App& app, ShowOptions& options);

// What `spillway FLAGS` would open the window with. Throws Error.
ShowOptions show_options_of(std::string_view flags);

// Returns when the window has closed. Throws Error.
void show(const ShowOptions& options, Report& report);

}  // namespace spillway::app
