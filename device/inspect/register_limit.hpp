// The ways to cap registers, and which of them decided a kernel's count.
#pragma once

#include "base/settings.hpp"
#include "device/card.hpp"
#include "device/compile/program.hpp"
#include "device/compile/ptxas_log.hpp"

namespace spillway::gpu {

// What the settings' register cap becomes, for blocks of this size on this card.
Cap cap_for(const Settings& settings, int block_size, const Card& card);

struct RegisterLimit {
  // "maxrregcount", "launch-bounds" or "maxnreg"; "minimum" if the compiler would not go so low;
  // "none" if only the card's own limit holds.
  std::string_view winner;
  int registers = 0;  // the limit
  std::string explanation;
  bool was_asked_for = true;  // by a flag or an attribute, even if that had no effect
};

// `flag` is the --maxrregcount that the kernel was compiled with.
RegisterLimit register_limit(const Card& card, const KernelReport& kernel, std::optional<int> flag);

}  // namespace spillway::gpu
