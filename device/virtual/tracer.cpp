#include "device/virtual/tracer.hpp"

#include <utility>

namespace spillway::vgpu {

void Tracer::note_instruction(std::uint32_t pc, Mask lanes) {
  if (trace_.is_cut_short) return;
  const std::uint32_t last_pc = std::exchange(last_pc_, pc);
  const std::uint32_t line = code_.instructions[pc].line;
  // A jump backward starts a step too. Otherwise an endless loop on one line would fill the memory.
  const bool continues_step = pc > last_pc && line == code_.instructions[last_pc].line &&
                              lanes == trace_.steps.back().lanes;
  if (continues_step) {
    ++trace_.steps.back().instructions;
  } else if (trace_.steps.size() < most_steps_) {
    trace_.steps.push_back({code_.lines[line], lanes, 1});
  } else {
    trace_.is_cut_short = true;
  }
}

void Tracer::note_access(TracedAccess access) {
  if (!trace_.is_cut_short) trace_.steps.back().accesses.push_back(std::move(access));
}

}  // namespace spillway::vgpu
