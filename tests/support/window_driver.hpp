// Works the real window with real mouse and key events (xdotool), and reads back what it shows
// (--status). Every method throws if what it waits for does not happen.
//
// The window opens in a private Xvfb. With SPILLWAY_TEST_ON_DISPLAY=1 it opens on $DISPLAY instead,
// which takes over the pointer. SPILLWAY_TEST_PICTURES names a folder to keep screenshots in.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace spillway::test {

using Json = nlohmann::json;

bool can_drive_a_window();

class WindowDriver {
 public:
  explicit WindowDriver(const std::string& arguments);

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
  void press(const std::string& key);
  void drag_view(int button, int dx, int dy);
  void scroll_view(int notches);

  // Presses F12, and returns the file's bytes.
  std::string screenshot(const std::string& name);
  int quit();

 private:
  void xdotool(std::vector<std::string> arguments);
  void move_to(const Json& rect);

  std::unique_ptr<Process> server_;
  std::vector<std::string> environment_;
  std::unique_ptr<Process> window_;
};

}  // namespace spillway::test
