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
  // Each of these selects the virtual GPU.
  std::string arch;
  int seed = 0;
  bool no_checks = false;
  bool lines = false;
};

void add_backend_flag(CLI::App& app, BackendOptions& options);
// For a command that runs only kernels: the flag takes gpu and virtual.
void add_gpu_backend_flag(CLI::App& app, BackendOptions& options, const char* usual);
// --arch, --seed and --no-checks.
void add_virtual_gpu_flags(CLI::App& app, BackendOptions& options);
// Only the last two, for a command whose --arch does not select the virtual GPU.
void add_seed_and_checks_flags(CLI::App& app, BackendOptions& options);
void add_lines_flag(CLI::App& app, BackendOptions& options);

// An empty `arch` means the default card; see gpu::chosen_card().
void add_arch_flag(CLI::App& app, std::string& arch);

// The back end that the flags select, or else the default one. Throws Error for an unknown name,
// and for flags that contradict each other.
Backend backend_from(const BackendOptions& options);
VirtualGpuSettings virtual_gpu_from(const BackendOptions& options);

// For a command whose only result is a time. Throws Error.
void refuse_virtual_gpu(const BackendOptions& options);

// As backend_from(), but it also throws Error if the GPU is named and missing. If the default is
// the CPU, a note in the report says why.
Backend usable_backend_from(const BackendOptions& options, Report& report);

}  // namespace spillway::app
