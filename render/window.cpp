#include <glad/glad.h>
// GLAD comes before any other OpenGL header.
#include <GLFW/glfw3.h>

#include <fmt/format.h>

#include <cstdlib>
#include <glm/common.hpp>
#include <utility>

#include "render/mesa.hpp"
#include "render/surface.hpp"

namespace spillway::render {
namespace {

[[noreturn]] void fail() {
  const char* description = nullptr;
  glfwGetError(&description);
  throw GraphicsError(description != nullptr ? description : "GLFW gave no reason");
}

struct Glfw {
  explicit Glfw(int platform) {
    glfwInitHint(GLFW_PLATFORM, platform);
    if (glfwInit() == GLFW_FALSE) fail();
  }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw() { glfwTerminate(); }
};

class Window final : public Surface {
 public:
  Window(int platform, glm::ivec2 size, bool follow_monitor, bool may_shrink, bool visible)
      : glfw_(platform) {
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor(); monitor != nullptr && may_shrink) {
      glm::ivec2 room{};
      glm::vec2 scale(1);
      glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
      if (follow_monitor) glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
      size = glm::min(size, glm::max(glm::ivec2(glm::vec2(room) / scale), {640, 360}));
    }
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, follow_monitor ? GLFW_TRUE : GLFW_FALSE);
    for (const int version : {4, 3}) {
      glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, version);
      glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, version);
      if (!window_) window_.reset(glfwCreateWindow(size.x, size.y, "Spillway", nullptr, nullptr));
    }
    if (!window_) fail();
    glfwSetWindowSizeLimits(window(), 640, 360, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(window(), &dropped_);
    glfwSetDropCallback(window(), [](GLFWwindow* on, int count, const char** paths) {
      if (count > 0) *static_cast<std::string*>(glfwGetWindowUserPointer(on)) = *paths;
    });
    glfwMakeContextCurrent(window());
    glfwSwapInterval(1);
    if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0) {
      throw GraphicsError("OpenGL's functions could not be loaded");
    }
  }

  [[nodiscard]] GLFWwindow* window() const override { return window_.get(); }

  [[nodiscard]] glm::ivec2 pixels() const override {
    glm::ivec2 size{};
    glfwGetFramebufferSize(window(), &size.x, &size.y);
    return size;
  }

  [[nodiscard]] glm::ivec2 position() const override {
    glm::ivec2 corner{};  // Wayland does not tell, and leaves it at zero
    glfwGetWindowPos(window(), &corner.x, &corner.y);
    return corner;
  }

  bool poll() override {
    glfwPollEvents();
    while (glfwGetWindowAttrib(window(), GLFW_ICONIFIED) != 0 &&
           glfwWindowShouldClose(window()) == 0) {
      glfwWaitEvents();
    }
    return glfwWindowShouldClose(window()) == 0;
  }

  std::string take_dropped_file() override { return std::exchange(dropped_, {}); }

  void present() override { glfwSwapBuffers(window()); }

 private:
  Glfw glfw_;
  std::string dropped_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_{nullptr, glfwDestroyWindow};
};

// X11 comes first, because a Wayland desktop serves it too, through XWayland. There the window gets
// the desktop's title bar, and the Mesa that comes with Spillway can draw, which on Wayland it
// cannot.
std::unique_ptr<Surface> open_on_desktop(glm::ivec2 size, bool follow_monitor, bool may_shrink,
                                         bool visible) {
  std::string reasons;
  for (const auto& [platform, variable] : {std::pair(GLFW_PLATFORM_X11, "DISPLAY"),
                                           std::pair(GLFW_PLATFORM_WAYLAND, "WAYLAND_DISPLAY")}) {
    if (!reasons.empty()) reasons += "; ";
    if (const char* display = std::getenv(variable); display == nullptr || *display == '\0') {
      reasons += fmt::format("{} is not set", variable);
      continue;
    }
    try {
      return std::make_unique<Window>(platform, size, follow_monitor, may_shrink, visible);
    } catch (const GraphicsError& error) {
      reasons += fmt::format("on {}, {}", variable, error.what());
    }
  }
  throw GraphicsError(reasons);
}

}  // namespace

std::unique_ptr<Surface> open_window(glm::ivec2 size, bool follow_monitor, bool may_shrink) {
  choose_mesa([&] { (void)open_on_desktop(size, false, false, false); });
  try {
    return open_on_desktop(size, follow_monitor, may_shrink, true);
  } catch (const GraphicsError&) {
    // An X server with no other client, such as Xvfb, restarts when the trial above ends. It drops
    // a connection that arrives at that moment.
    return open_on_desktop(size, follow_monitor, may_shrink, true);
  }
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

std::string describe(const Surface& surface) {
  std::string text = fmt::format("{}, OpenGL {}", renderer_name(),
                                 reinterpret_cast<const char*>(glGetString(GL_VERSION)));
  if (surface.window() == nullptr) return text;
  return text + (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND ? ", on Wayland" : ", on X11");
}

}  // namespace spillway::render
