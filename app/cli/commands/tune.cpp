// `spillway tune`: searches for the fastest settings, starting from the given ones.
#include "app/cli/commands/commands.hpp"
#include "app/cli/timing.hpp"

namespace spillway::app {
namespace {

void add_tune_flags(CLI::App& app, TimingOptions& options) {
  add_timing_flags(app, options, SettingValues::kOne);
}

void run_tune(const TimingOptions& options, Report& report) {
  refuse_virtual_gpu(options.simulation.backend);
  const Settings start = settings_from(options.simulation.settings);
  const auto solver = solver_at_snapshot(options, report);
  Sweep sweep = start_sweep(options, *solver, report);
  const std::vector<SweepRow> rows = tune(sweep, start, report.progress());
  say_rows(rows, report);
  report_rows(options, rows, report);
  if (fastest(rows) == nullptr) require(rows.front().failure);
}

}  // namespace

Command tune_command() {
  return make_command<TimingOptions>({
      .name = "tune",
      .summary = "Find the fastest settings",
      .examples = {"tune dam-break-3d --particles 2M"},
      .add_flags = add_tune_flags,
      .run = run_tune,
      .advice_without_gpu = timing_advice_without_gpu,
  });
}

}  // namespace spillway::app
