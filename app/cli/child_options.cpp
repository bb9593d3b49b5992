#include "app/cli/child_options.hpp"

namespace spillway::app {

void add_trial_flags(CLI::App& app, TrialOptions& options) {
  add_number<double>(app, "--time-limit", options.time_limit, "S",
                     "Seconds that edited kernels get for their trial", 0.01, 1e6)
      ->capture_default_str();
}

void add_child_flag(CLI::App& app, bool& is_child) {
  app.add_flag("--in-this-process", is_child)->group("");
}

}  // namespace spillway::app
