// Drawing with no display, through EGL's device platform: on a GPU if one has a graphics driver,
// else in software.
#include <glad/glad.h>
// GLAD comes before any other OpenGL header.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "render/mesa.hpp"
#include "render/surface.hpp"

namespace spillway::render {
namespace {

struct Terminate {
  void operator()(EGLDisplay display) const {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);  // which frees the display's surfaces and contexts too
  }
};
using Display = std::unique_ptr<void, Terminate>;

bool make_context(EGLDisplay display, glm::ivec2 size) {
  constexpr std::array<EGLint, 13> kWanted = {EGL_SURFACE_TYPE,
                                              EGL_PBUFFER_BIT,
                                              EGL_RENDERABLE_TYPE,
                                              EGL_OPENGL_BIT,
                                              EGL_RED_SIZE,
                                              8,
                                              EGL_GREEN_SIZE,
                                              8,
                                              EGL_BLUE_SIZE,
                                              8,
                                              EGL_DEPTH_SIZE,
                                              24,
                                              EGL_NONE};
  const std::array<EGLint, 5> extent = {EGL_WIDTH, size.x, EGL_HEIGHT, size.y, EGL_NONE};

  EGLConfig config = nullptr;
  EGLint found = 0;
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
      eglChooseConfig(display, kWanted.data(), &config, 1, &found) == EGL_FALSE || found == 0 ||
      eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
    return false;
  }
  EGLSurface surface = eglCreatePbufferSurface(display, config, extent.data());
  EGLContext context = EGL_NO_CONTEXT;
  for (const EGLint version : {4, 3}) {
    const std::array<EGLint, 7> wanted = {EGL_CONTEXT_MAJOR_VERSION,
                                          version,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          version,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_NONE};
    if (context == EGL_NO_CONTEXT)
      context = eglCreateContext(display, config, EGL_NO_CONTEXT, wanted.data());
  }
  return surface != EGL_NO_SURFACE && context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, surface, surface, context) == EGL_TRUE &&
         gladLoadGLLoader(reinterpret_cast<GLADloadproc>(eglGetProcAddress)) != 0;
}

Display first_working_display(glm::ivec2 size) {
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query != nullptr) query(devices.size(), devices.data(), &count);

  for (EGLint k = 0; k < count; ++k) {
    Display display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(k), nullptr));
    if (display && make_context(display.get(), size)) return display;
  }
  throw GraphicsError("no EGL device offers OpenGL 3.3; install Mesa or a graphics driver");
}

class Offscreen final : public Surface {
 public:
  explicit Offscreen(glm::ivec2 size) : size_(size), display_(first_working_display(size)) {}

  [[nodiscard]] GLFWwindow* window() const override { return nullptr; }
  [[nodiscard]] glm::ivec2 pixels() const override { return size_; }
  bool poll() override { return true; }
  void present() override {}

 private:
  glm::ivec2 size_;
  Display display_;
};

}  // namespace

std::unique_ptr<Surface> open_offscreen(glm::ivec2 size) {
  choose_mesa([] { const Offscreen trial({16, 16}); });
  return std::make_unique<Offscreen>(size);
}

}  // namespace spillway::render
