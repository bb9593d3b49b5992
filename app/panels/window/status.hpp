#pragma once

#include "app/cli/report.hpp"
#include "app/panels/window/demo.hpp"

namespace spillway::app {

// What the panels say and where their controls are, so that a script can work the real window.
Json status_of(const Demo& demo);

}  // namespace spillway::app
