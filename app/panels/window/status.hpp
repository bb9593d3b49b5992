#pragma once

#include "app/panels/window/demo.hpp"
#include "app/session/json.hpp"

namespace spillway::app {

// What the panels say and where their controls are, so that a script can work the real window.
Json status_of(const Demo& demo);

}  // namespace spillway::app
