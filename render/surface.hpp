// Somewhere to draw, with a current OpenGL context, 4.4 or else 3.3: a window, or a buffer off
// screen.
#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <stdexcept>
#include <string>

struct GLFWwindow;

namespace spillway::render {

class GraphicsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Surface {
 public:
  Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface() = default;

  [[nodiscard]] virtual GLFWwindow* window() const = 0;  // null off screen
  [[nodiscard]] virtual glm::ivec2 pixels() const = 0;
  [[nodiscard]] virtual glm::ivec2 position() const { return {}; }  // on the screen
  // Takes in the user's input. False once the user has asked to close.
  virtual bool poll() = 0;
  // The path of a file that was dropped on the window since the last call, or nothing.
  virtual std::string take_dropped_file() { return {}; }
  virtual void present() = 0;
};

// Both throw GraphicsError. A window's size grows with the monitor's scale if `follow_monitor`, and
// is cut down to the monitor's if it `may_shrink`.
std::unique_ptr<Surface> open_window(glm::ivec2 size, bool follow_monitor, bool may_shrink = false);
std::unique_ptr<Surface> open_offscreen(glm::ivec2 size);

// Makes the surfaces opened from now on draw on the CPU, with the Mesa that comes with Spillway.
void prefer_software();

// What draws in the current context: "llvmpipe (LLVM ...)".
std::string renderer_name();
// The same for the current surface, with the driver's version and the window system.
std::string describe(const Surface& surface);

}  // namespace spillway::render
