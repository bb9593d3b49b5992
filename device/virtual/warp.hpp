// Runs one warp.
//
// Lanes that take different sides of a branch become separate Paths, which wait for each other at
// the branch's post-dominator. As on cards from Volta on, a waiting path never blocks the others:
// if no other path can go on, the waiting lanes stop waiting.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

void start_warp(const Grid& grid, Warp& warp, std::uint32_t first_thread);

enum class Turn : std::uint8_t {
  kEnded,   // every lane has ended, or waits at a barrier
  kGoesOn,  // its turn is over
  kPolls,   // and it changed no memory, and seems to wait for another thread
};

// Runs context.warp for one turn.
Turn run_turn(Context& context);

// Completes the barrier for this warp's lanes.
void pass_barrier(Context& context);

}  // namespace spillway::vgpu
