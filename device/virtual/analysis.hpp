// What is worked out about a function before it runs.
#pragma once

#include <vector>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

// Sets `reconvergence` for each branch.
void find_reconvergence(Code& code, const Function& function);

// Sets Transfer::is_result_used and Transfer::feeds_atomic.
void classify_atomics(Code& code, const Function& function);

// PTX has as many registers as it likes. Before this call, an operand's `slot` is the number of its
// PTX register. Afterwards, registers that are never live at the same time share slots.
void allocate_slots(Code& code, Function& function);

// Whether some way through the function leads from one instruction to the other.
bool can_reach(const Code& code, std::uint32_t from, std::uint32_t to);

}  // namespace spillway::vgpu
