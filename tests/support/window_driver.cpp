#include "tests/support/window_driver.hpp"

#include <fstream>
#include <thread>

#include "base/text.hpp"
#include "tests/support/support.hpp"

namespace spillway::test {
namespace {

// The limit only keeps a broken window from hanging the tests.
bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch stopwatch; stopwatch.seconds() < 40;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

bool is_installed(const std::string& program) {
  return Process({"sh", "-c", "command -v " + program}).wait() == 0;
}

}  // namespace

bool can_drive_a_window() {
  return is_installed("xdotool") && (is_set("SPILLWAY_TEST_ON_DISPLAY") || is_installed("Xvfb"));
}

void expect_tidy(const Json& status, std::size_t panels) {
  EXPECT_EQ(status["overflowing_panels"], Json::array());
  const bool has_counts = status["backend"] != "gpu" && status["panels"].contains("Time");
  EXPECT_EQ(status["panels"].contains("Counts"), has_counts);
  ASSERT_EQ(status["panels"].size(), panels + (has_counts ? 1 : 0));
  for (const auto& [name, a] : status["panels"].items()) {
    for (const auto& [other, b] : status["panels"].items()) {
      const bool apart = a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1];
      EXPECT_TRUE(name == other || apart) << name << " overlaps " << other;
    }
  }
}

WindowDriver::WindowDriver(const std::string& arguments, const Scratch* config) {
  if (!is_set("SPILLWAY_TEST_ON_DISPLAY")) {
    server_ = std::make_unique<Process>(std::vector<std::string>{
        "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "2560x1440x24"});
    if (!eventually([&] { return server_->output().ends_with('\n'); })) {
      throw std::runtime_error("Xvfb did not start: " + server_->errors());
    }
    environment_ = {"--unset=WAYLAND_DISPLAY",
                    "DISPLAY=:" + std::to_string(std::stoi(server_->output()))};
  }
  environment_.push_back("XDG_CONFIG_HOME=" + (config != nullptr ? *config : config_).path());
  window_ = std::make_unique<Process>(
      spillway_command(arguments + " --status status.json --screenshot shot.png"), environment_);
  wait_for("the first frames", [](const Json& status) { return status["frame"] > 2; });
  move_to(status()["panels"]["View"]);  // with no window manager, keys go where the pointer is
  Process pointer({"xdotool", "getmouselocation"}, environment_);
  pointer.wait();
  window_id_ = std::to_string(leading_int(text_after(pointer.output(), "window:")));
}

Json WindowDriver::status() {
  return wait_for("a status", [](const Json&) { return true; });
}

Json WindowDriver::wait_for(const std::string& what,
                            const std::function<bool(const Json&)>& condition) {
  Json status;
  const bool happened = eventually([&] {
    if (!window_->running()) throw std::runtime_error("the window closed: " + window_->errors());
    status = Json::parse(window_->folder().read("status.json"), nullptr, false);
    return status.is_object() && condition(status);
  });
  if (!happened) throw std::runtime_error("waited in vain for " + what + " in " + status.dump());
  return status;
}

Json WindowDriver::expect(const std::string& path, const Json& value) {
  const Json::json_pointer pointer(path);
  return wait_for(path + " = " + value.dump(), [&](const Json& status) {
    return status.contains(pointer) && status.at(pointer) == value;
  });
}

Json WindowDriver::wait_frames(int frames) {
  const int last = status()["frame"].get<int>() + frames;
  return wait_for("more frames", [&](const Json& status) { return status["frame"] >= last; });
}

Json WindowDriver::wait_for_motion() {
  const Json step = status()["step"];
  return wait_for("the water to move", [&](const Json& status) { return status["step"] > step; });
}

// ImGui takes one change of each button a frame, so the events need a few frames to sink in.
void WindowDriver::xdotool(std::vector<std::string> arguments, bool wait) {
  arguments.insert(arguments.begin(), "xdotool");
  Process process(arguments, environment_);
  if (process.wait() != 0)
    throw std::runtime_error(shell_line(arguments) + " failed: " + process.errors());
  if (wait) wait_frames(4);
}

void WindowDriver::move_to(const Json& rect) {
  const Json corner = status()["position"];
  const auto middle = [&](int axis) {
    return (rect[axis].get<int>() + rect[axis + 2].get<int>()) / 2;
  };
  xdotool({"mousemove", std::to_string(corner[0].get<int>() + middle(0)),
           std::to_string(corner[1].get<int>() + middle(1))});
  // A tab takes a click only if the pointer was already over it in the frame before.
  expect("/pointer", {middle(0), middle(1)});
  wait_frames(2);
}

// A tab has no place yet in the frame in which it first appears.
void WindowDriver::hover(const std::string& control) {
  move_to(wait_for(control, [&](const Json& status) {
    return status["controls"].contains(control) && status["controls"][control][2] > 0;
  })["controls"][control]);
}

void WindowDriver::click(const std::string& control) {
  hover(control);
  xdotool({"mousedown", "1", "mouseup", "1"});
}

void WindowDriver::pick(const std::string& control, const std::string& item) {
  click(status()["controls"].contains(control + " presets") ? control + " presets" : control);
  click(control + "/" + item);
}

void WindowDriver::type(const std::string& control, const std::string& text) {
  click(control);
  xdotool({"type", "--", text});
  press("Return");
  wait_frames(std::min(2 * static_cast<int>(text.size()), 16));
}

void WindowDriver::press(const std::string& key, bool wait) { xdotool({"key", key}, wait); }

void WindowDriver::grab(const std::string& control, int dx, int dy) {
  hover(control);
  xdotool({"mousedown", "1"});
  drag_on(dx, dy);
}

void WindowDriver::drag_on(int dx, int dy) {
  xdotool({"mousemove_relative", "--", std::to_string(dx), std::to_string(dy)});
}

void WindowDriver::let_go() { xdotool({"mouseup", "1"}); }

void WindowDriver::resize(int width, int height) {
  xdotool({"windowsize", window_id_, std::to_string(width), std::to_string(height)});
  expect("/size", {width, height});
}

void WindowDriver::drag_view(int button, int dx, int dy) {
  move_to(status()["panels"]["View"]);
  xdotool({"mousedown", std::to_string(button)});
  xdotool({"mousemove_relative", "--", std::to_string(dx), std::to_string(dy)});
  xdotool({"mouseup", std::to_string(button)});
}

void WindowDriver::scroll(const std::string& panel, int notches) {
  move_to(status()["panels"][panel]);
  xdotool({"click", "--repeat", std::to_string(std::abs(notches)), "--delay", "10",
           notches > 0 ? "4" : "5"});
}

std::string WindowDriver::screenshot(const std::string& name, bool move_away) {
  const Scratch& folder = window_->folder();
  std::filesystem::remove(folder.path("shot.png"));
  if (move_away) move_to(status()["panels"]["View"]);  // where there is no tooltip
  press("F12");
  wait_for("a screenshot",
           [&](const Json&) { return std::filesystem::exists(folder.path("shot.png")); });
  std::string picture = folder.read("shot.png");
  if (const char* keep = std::getenv("SPILLWAY_TEST_PICTURES"); keep != nullptr && !name.empty()) {
    std::ofstream(std::filesystem::path(keep) / (name + ".png"), std::ios::binary) << picture;
  }
  return picture;
}

int WindowDriver::quit() {
  xdotool({"keydown", "ctrl"});
  Process({"xdotool", "key", "q", "sleep", "0.5", "keyup", "ctrl"}, environment_).wait();
  return eventually([&] { return !window_->running(); }) ? window_->wait() : -1;
}

}  // namespace spillway::test
