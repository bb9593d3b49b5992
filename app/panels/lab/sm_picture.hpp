// One SM: its warp slots, register file and shared memory, filling block by block.
#pragma once

#include "device/inspect/occupancy.hpp"

namespace spillway::app {

// Shows the first `placed` blocks. Once all are there, it outlines the one that does not fit.
void draw_sm(const gpu::Card& card, const gpu::Demand& demand, int placed);

}  // namespace spillway::app
