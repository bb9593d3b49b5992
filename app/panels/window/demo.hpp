// One frame of the window: the panels, the steps, the transfer and the drawing.
#pragma once

#include <optional>

#include "app/panels/lab/lab.hpp"
#include "app/panels/lesson.hpp"
#include "app/panels/window/gui.hpp"
#include "app/panels/window/layout.hpp"
#include "app/panels/window/window_options.hpp"
#include "app/view/picture.hpp"

namespace spillway::app {

class Demo {
 public:
  // In a scripted window, every frame waits for its steps, and for any change of settings.
  Demo(Session& session, render::Surface& surface, const WindowOptions& options, bool scripted);

  // Draws a frame, and leaves presenting it to the caller.
  FrameRequests frame();

  void open_lesson(const course::Lesson& lesson, int step, FlagReader read_flags) {
    lesson_.emplace(lesson, step, read_flags);
  }

  [[nodiscard]] const std::optional<LessonPanel>& lesson() const { return lesson_; }
  [[nodiscard]] std::int64_t frames() const { return desk_.frames; }
  [[nodiscard]] const render::Surface& surface() const { return surface_; }
  [[nodiscard]] const Desk& desk() const { return desk_; }
  [[nodiscard]] Desk& desk() { return desk_; }

 private:
  void work();
  Solver* solver_to_picture();
  void follow_scene();
  void transfer(Solver& solver);
  void draw_water(const Rect& view);

  render::Surface& surface_;
  Gui gui_;
  Desk desk_;
  std::optional<render::WaterView> water_;
  std::unique_ptr<Picture> picture_;
  int pictured_scene_ = 0;
  int pictured_plan_ = 0;
  double transfer_ms_ = 0;
  bool transfer_is_due_ = false;  // the next frame transfers the particles, and takes no steps
  std::string framed_scene_;
  Layout layout_;
  std::optional<LessonPanel> lesson_;
  bool scripted_;
  Stopwatch since_frame_;
  int request_ = 0;
};

}  // namespace spillway::app
