// Which Mesa draws. Spillway comes with one that draws on the CPU, and the dynamic linker finds
// that one first. But only the system's Mesa has the drivers for AMD and Intel graphics, and for
// Wayland.
#pragma once

#include <functional>

namespace spillway::render {

// Call it before opening a surface. It loads the system's Mesa if `open_surface`, which opens such
// a surface or throws, succeeds with it. A process keeps the first Mesa that it has loaded.
// SPILLWAY_SYSTEM_MESA names the folder of libGLX_mesa.so.0, where that is not a usual one.
void choose_mesa(const std::function<void()>& open_surface);

}  // namespace spillway::render
