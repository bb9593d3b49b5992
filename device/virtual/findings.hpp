// The wording of each finding: what happened, to which thread, and what to do about it.
#pragma once

#include <string>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

// One lane's access to memory.
struct LaneAccess {
  int lane;
  Address address;
  unsigned bytes;
  AccessKind kind;
};

// "thread 3 of block (1, 2)"
std::string thread_name(const Grid& grid, std::uint32_t block, std::uint32_t thread);
std::string thread_name(const Context& context, int lane);

// Adds a finding, unless the launch already has one of that kind for the same lines.
void report(Context& context, FindingKind kind, std::uint32_t line, std::string message,
            std::uint32_t other_line = kNowhere);

void report_race(Context& context, const Instruction& instruction, const Region& region,
                 const LaneAccess& access, const AccessRecord& earlier);
void report_uninitialised(Context& context, const Instruction& instruction, const Region& region,
                          const LaneAccess& access);

// These end the launch, as a card does. `region` is null if the address is near none, and `size` is
// the region's size in this launch.
[[noreturn]] void stop_out_of_bounds(Context& context, const Instruction& instruction,
                                     const Region* region, std::uint64_t size,
                                     const LaneAccess& access);
[[noreturn]] void stop_misaligned(Context& context, const Instruction& instruction,
                                  const Region& region, const LaneAccess& access);
[[noreturn]] void stop_unsupported(Context& context, const Instruction& instruction,
                                   std::string what);

}  // namespace spillway::vgpu
