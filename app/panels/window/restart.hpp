// After a fault inside a kernel, only a new process can use the GPU. So the window becomes one.
#pragma once

#include "app/cli/options.hpp"
#include "app/panels/panels.hpp"

namespace spillway::app {

// Saves the session's snapshot, and opens the same window on it. Nothing is torn down first, since
// the driver may not answer. Throws Error if that fails, or would only go round in circles.
[[noreturn]] void restart(const Options& options, const Desk& desk, bool as_json);

}  // namespace spillway::app
