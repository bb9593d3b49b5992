// Works the real window with real mouse and key events (xdotool), and reads back what it shows
// (--status). Every method throws if what it waits for does not happen.
//
// The window opens in a private Xvfb. With SPILLWAY_TEST_ON_DISPLAY=1 it opens on $DISPLAY instead,
// which takes over the pointer. SPILLWAY_TEST_PICTURES names a folder to keep screenshots in.
#pragma once

#include <functional>
#include <memory>
#include "tests/support/command.hpp"

#define NEED_WINDOW() \
  SPILLWAY_NEED(can_drive_a_window(), "SPILLWAY_REQUIRE_WINDOW", "Xvfb or xdotool is not installed")

namespace spillway::test {

bool can_drive_a_window();

// That many panels, of which none overlaps another or has to scroll. With no card, Counts comes
// with Time, and is not one of that number.
void expect_tidy(const Json& status, std::size_t panels = 7);

class WindowDriver {
 public:
  // Without `config`, it is the first run on this machine.
  explicit WindowDriver(const std::string& arguments, const Scratch* config = nullptr);

  Json status();
  // Until the status has `value` at `path`, such as "/settings/memory".
  Json expect(const std::string& path, const Json& value);
  Json wait_for(const std::string& what, const std::function<bool(const Json&)>& condition);
  Json wait_frames(int frames);
  Json wait_for_motion();

  void hover(const std::string& control);
  void click(const std::string& control);
  void pick(const std::string& control, const std::string& item);
  void type(const std::string& control, const std::string& text);
  void press(const std::string& key, bool wait = true);
  // Presses the left button on a control, and moves on with it held.
  void grab(const std::string& control, int dx, int dy);
  void drag_on(int dx, int dy);
  void let_go();
  void resize(int width, int height);
  void drag_view(int button, int dx, int dy);
  void scroll(const std::string& panel, int notches);

  // Presses F12, and returns the file's bytes.
  std::string screenshot(const std::string& name, bool move_away = true);
  int quit();
  // The window's working folder.
  [[nodiscard]] const Scratch& folder() const { return window_->folder(); }

 private:
  void xdotool(std::vector<std::string> arguments, bool wait = true);
  void move_to(const Json& rect);

  Scratch config_;
  std::unique_ptr<Process> server_;
  std::vector<std::string> environment_;
  std::unique_ptr<Process> window_;
  std::string window_id_;  // X's
};

}  // namespace spillway::test
