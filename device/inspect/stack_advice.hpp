// Why a kernel has a stack, beyond its spills.
#pragma once

#include "device/inspect/advice.hpp"

namespace spillway::gpu {

// `ptx` is the whole program's, or empty if there is only a log.
std::vector<Advice> stack_advice(const Card& card, const KernelReport& report,
                                 std::string_view ptx);

}  // namespace spillway::gpu
