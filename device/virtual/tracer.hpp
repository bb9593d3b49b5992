// Writes the WarpTrace of the warp that Launch::traced has chosen.
#pragma once

#include <cstdint>

#include "device/virtual/code.hpp"
#include "device/virtual/trace.hpp"

namespace spillway::vgpu {

class Tracer {
 public:
  Tracer(const Code& code, std::size_t most_steps, WarpTrace& trace)
      : code_(code), most_steps_(most_steps), trace_(trace) {}

  // Call this before the instruction runs.
  void note_instruction(std::uint32_t pc, Mask lanes);
  // Adds it to the step of the last instruction.
  void note_access(TracedAccess access);

 private:
  const Code& code_;
  std::size_t most_steps_;
  WarpTrace& trace_;
  std::uint32_t last_pc_ = kNowhere;
};

}  // namespace spillway::vgpu
