// `spillway map`: times a fixed grid of block sizes and register caps.
#include "app/cli/commands/commands.hpp"
#include "app/cli/timing.hpp"
#include "base/assert.hpp"

namespace spillway::app {
namespace {

struct MapOptions {
  TimingOptions timing;
  std::string arch;
};

void add_map_flags(CLI::App& app, MapOptions& options) {
  add_timing_flags(app, options.timing, SettingValues::kOne);
  add_arch_flag(app, options.arch);
}

void say_map(const std::vector<SweepRow>& rows, Report& report) {
  SPILLWAY_ASSERT(rows.size() % kMapBlockSizes.size() == 0);
  std::string line = "Cap \\ block";
  for (const int threads : kMapBlockSizes) line += fmt::format("{:>9}", threads);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const SweepRow& row = rows[k];
    if (k % kMapBlockSizes.size() == 0) {
      line += fmt::format("\n{:<11}", number_or(row.settings.max_registers, "none"));
    }
    std::string cell(row.status());
    if (row.timed()) {
      cell = fmt::format("{:.4f}", row.median_ms());
    } else if (!row.failure && row.force_kernel) {
      cell = fmt::format("{:.0f}%", 100 * row.force_kernel->occupancy.fraction);
    }
    line += fmt::format("{:>9}", cell);
  }
  report.say("{}", line);
  if (std::ranges::any_of(rows, [](const SweepRow& row) { return row.counters.has_value(); }))
    report.say("The cells give the occupancy (calculated). --csv and --json have the counters.");
}

void run_map(const MapOptions& options, Report& report) {
  const Settings base = settings_from(options.timing.simulation.settings);
  if (base.block_size || base.max_registers) {
    throw bad_input(
        "The map has its own block sizes and caps. 'spillway sweep' takes lists of yours.");
  }
  const std::vector<SweepRow> rows =
      measure_or_predict(options.timing, options.arch, map_points(base), report);
  say_map(rows, report);
  report_rows(options.timing, rows, report);
}

}  // namespace

Command map_command() {
  return make_command<MapOptions>({
      .name = "map",
      .summary = "Time block sizes against register caps",
      .examples = {"map dam-break-3d --csv map.csv"},
      .add_flags = add_map_flags,
      .run = run_map,
  });
}

}  // namespace spillway::app
