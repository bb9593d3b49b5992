// The record of what one warp did during a launch, line by line.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "device/virtual/memory.hpp"

namespace spillway::vgpu {

struct WarpChoice {
  std::uint32_t block = 0;  // x runs fastest
  std::uint32_t warp = 0;   // in that block
  std::size_t most_steps = 20'000;
};

// One load, store or atomic of global, constant or shared memory. An instruction whose lanes use
// several arrays gives one of these for each array.
struct TracedAccess {
  Space space = Space::kGlobal;
  bool is_store = false;
  bool is_atomic = false;
  bool is_on_host = false;
  std::string array = {};   // Region::name
  Address array_begin = 0;  // for shared memory: the array's offset in the block's shared memory
  unsigned bytes = 0;       // of each lane
  std::uint32_t lanes = 0;  // one bit for each lane that takes part
  std::array<std::uint64_t, 32> offsets = {};  // from the array's first byte, by lane
  unsigned transactions = 0;  // sectors, or for shared memory wavefronts. Zero for an atomic
  // For a load of shared memory, by lane: the 16 aligned bytes around the lane's address, with
  // zeros past the array's end. Otherwise it is empty.
  std::vector<std::array<std::byte, 16>> contents = {};
};

// Instructions that follow each other, and have the same source line and the same active lanes.
struct TraceStep {
  SourceLine place;
  std::uint32_t lanes = 0;
  unsigned instructions = 0;
  std::vector<TracedAccess> accesses = {};
};

struct WarpTrace {
  std::vector<TraceStep> steps = {};
  bool is_cut_short = false;  // the warp went on after WarpChoice::most_steps
};

}  // namespace spillway::vgpu
