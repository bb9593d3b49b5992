// One stop of a warp: its lanes, and where in memory its access lies.
#pragma once

#include <cstdint>

#include "app/panels/widgets.hpp"
#include "app/session/warp_walk.hpp"

namespace spillway::app {

// Both outline the lanes in `pointed`, and return those that the pointer is over now.
std::uint32_t draw_lanes(Widgets& ui, const WarpWalk& walk, std::uint32_t pointed);
// It always takes the same height.
std::uint32_t draw_access(Widgets& ui, const WarpWalk& walk, std::uint32_t pointed);

}  // namespace spillway::app
