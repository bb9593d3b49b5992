// `spillway compare`: times two settings, A and B, from one snapshot.
#include "app/cli/commands/commands.hpp"
#include "app/cli/timing.hpp"
#include "base/assert.hpp"

namespace spillway::app {
namespace {

struct CompareOptions {
  TimingOptions timing;
  std::string arch;
  std::optional<std::string> against;
};

void add_compare_flags(CLI::App& app, CompareOptions& options) {
  add_timing_flags(app, options.timing, SettingValues::kOne);
  add_arch_flag(app, options.arch);
  add_against_flag(app, options.against, "What B changes: '--max-registers 32'")->required();
}

void run_compare(const CompareOptions& options, Report& report) {
  const Settings a = settings_from(options.timing.simulation.settings);
  const std::vector<SweepRow> rows = measure_or_predict(
      options.timing, options.arch, {a, with_flags(a, options.against.value_or(""))}, report);
  SPILLWAY_ASSERT(rows.size() == 2);
  say_rows(rows, report);
  const bool timed = rows[0].timed() && rows[1].timed();
  report["b_over_a"] = timed ? Json(rows[1].median_ms() / rows[0].median_ms()) : Json();
  report["summary"] = comparison(rows[0], rows[1]);
  report.say("\nThe first row is A. {}", comparison(rows[0], rows[1]));
  report_rows(options.timing, rows, report);
}

}  // namespace

Command compare_command() {
  return make_command<CompareOptions>({
      .name = "compare",
      .summary = "Time two settings from one snapshot",
      .examples = {"compare dam-break-3d --against '--max-registers 32'"},
      .add_flags = add_compare_flags,
      .run = run_compare,
  });
}

}  // namespace spillway::app
