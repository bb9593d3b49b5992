// Runs one block: its warps take turns, and meet at barriers.
#pragma once

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// A Block can be started again once it has ended, which saves allocating its memory.
void start_block(const Grid& grid, Block& block, std::uint32_t number);

enum class Round : std::uint8_t {
  kEnded,
  kGoesOn,
  kPolls,  // a warp seems to wait for another thread
  kStuck,  // the block will repeat the same steps until another block changes memory
};

// Gives each warp one turn.
Round run_round(Context& context, Block& block);

// For a block that is stuck, when no other block can change memory any more.
[[noreturn]] void stop_stuck(Context& context, Block& block, bool blocks_wait_to_start);

}  // namespace spillway::vgpu
