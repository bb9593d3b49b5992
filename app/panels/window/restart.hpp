// After a fault inside a kernel, only a new process can use the GPU. So the program restarts.
#pragma once

#include "app/panels/panels.hpp"
#include "app/panels/window/window_options.hpp"

namespace spillway::app {

// Saves the session's snapshot, and opens the same window on it. No destructor runs first, since
// the driver may not answer. Throws Error if that fails, or if the same fault would happen again.
[[noreturn]] void restart(const WindowOptions& options, const Desk& desk, bool as_json);

}  // namespace spillway::app
