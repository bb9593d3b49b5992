// What a kernel's numbers suggest. All of it is calculated: only a timing says what is faster.
#pragma once

#include "device/inspect/resources.hpp"

namespace spillway::gpu {

struct Advice {
  // "build_failed", "cannot_launch", "optimised_away", "array_on_stack", "maths_on_stack",
  // "printf_on_stack", "calls_use_stack", "spills", "shared_opt_in", "cap_gains_block",
  // "shared_gains_block" or "partial_warp"
  std::string_view kind;
  std::string message;
  std::optional<int> max_registers = {};  // the cap that it suggests
};

// The note for a block that has more than 48 KiB of shared memory.
constexpr std::string_view kOptInNote =
    "Past 48 KiB of shared memory, the program must opt in with cudaFuncSetAttribute.";

// `ptx` is the whole program's, or empty if there is only a log.
std::vector<Advice> advice_for(const Card& card, const KernelResources& kernel,
                               std::string_view ptx);

}  // namespace spillway::gpu
