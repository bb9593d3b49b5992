// The flags that choose the back end to run on, and the card to calculate for.
#pragma once

#include <optional>
#include <string>

#include "app/cli/flags.hpp"
#include "app/cli/report.hpp"
#include "sim/solver.hpp"

namespace spillway::app {

struct BackendOptions {
  std::optional<std::string> name;
};

void add_backend_flag(CLI::App& app, BackendOptions& options);

// An empty `arch` means the default card; see gpu::chosen_card().
void add_arch_flag(CLI::App& app, std::string& arch);

// The named back end, or else the default one. Throws Error for an unknown name.
Backend backend_from(const BackendOptions& options);

// The same, but it also throws Error if the GPU is named and missing. If the default is the CPU, a
// note in the report says why.
Backend usable_backend_from(const BackendOptions& options, Report& report);

}  // namespace spillway::app
