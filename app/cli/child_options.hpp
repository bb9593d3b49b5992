// The flags for work that runs in a child process, because it may crash or never end.
#pragma once

#include "app/cli/flags.hpp"

namespace spillway::app {

// A trial runs edited kernels, and checks their results.
struct TrialOptions {
  double time_limit = 20;  // seconds
};

void add_trial_flags(CLI::App& app, TrialOptions& options);

// The program gives this flag to its own child, so --help does not show it.
void add_child_flag(CLI::App& app, bool& is_child);

}  // namespace spillway::app
