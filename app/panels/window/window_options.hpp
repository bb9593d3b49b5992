// How a window was asked to open. A restart after a GPU fault opens it in the same way.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace spillway::app {

// These apply to a picture that is drawn off screen, too.
struct GraphicsOptions {
  std::optional<std::string> size;  // WIDTHxHEIGHT, in pixels
  bool software_gl = false;
  bool no_interop = false;  // particles reach OpenGL through a copy on the host
};

struct WindowOptions {
  GraphicsOptions graphics;
  std::optional<float> scale;          // of the panels; unset means the monitor's
  std::optional<std::int64_t> frames;  // the window closes after this many
  std::optional<std::string> screenshot;
  std::optional<std::string> status_file;
  std::optional<std::string> lost_context;  // the CUDA error that made the window restart itself
};

}  // namespace spillway::app
