// What the virtual GPU has counted for one kernel of the simulator.
#pragma once

#include <cstdint>
#include <map>

#include "device/runtime/launch.hpp"
#include "device/virtual/results.hpp"

namespace spillway::vgpu {

struct KernelCounts {
  gpu::Launch launch;  // the last one
  std::int64_t launches = 0;
  Counters counters = {};  // summed over the launches
  std::map<SourceLine, Counters> lines = {};
};

}  // namespace spillway::vgpu
