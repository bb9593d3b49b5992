// `spillway sweep`: times every combination of the listed settings.
#include "app/cli/commands/commands.hpp"
#include "app/cli/timing.hpp"

namespace spillway::app {
namespace {

void add_sweep_flags(CLI::App& app, TimingOptions& options) {
  add_timing_flags(app, options, SettingValues::kList);
  add_virtual_gpu_flags(app, options.simulation.backend);
}

void run_sweep(const TimingOptions& options, Report& report) {
  const SweepLists lists = sweep_lists_from(options.simulation.settings);
  const auto solver = solver_at_snapshot(options, report);
  const std::vector<SweepRow> rows =
      start_sweep(options, *solver, report).measure(lists.points(), "sweeping", report.progress());
  say_rows(rows, report);
  report_rows(options, rows, report);
}

}  // namespace

Command sweep_command() {
  return make_command<TimingOptions>({
      .name = "sweep",
      .summary = "Time every combination of lists of settings",
      .examples = {"sweep dam-break-3d --block-size 64,128,256 --max-registers 32,64,none",
                   "sweep dam-break-400 --memory global,shared,zero-copy --backend virtual"},
      .add_flags = add_sweep_flags,
      .run = run_sweep,
      .advice_without_gpu = timing_advice_without_gpu,
  });
}

}  // namespace spillway::app
