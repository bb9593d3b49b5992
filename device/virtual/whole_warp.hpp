// Loads and stores that handle all lanes at once. They need AVX2, and every lane must be aligned
// and inside the same array. Otherwise they leave the work to run_load() and run_store(), which go
// lane by lane, and give the same values, counters and findings.
#pragma once

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

// Gives the loads and stores their faster handlers, if the CPU can run them.
void use_whole_warp_handlers(Code& code);

}  // namespace spillway::vgpu
