// `spillway timeline`: shows on which SM, and when, each block of a kernel ran.
#include <fmt/ranges.h>

#include <array>

#include "app/cli/commands/commands.hpp"
#include "app/cli/simulation_options.hpp"
#include "device/runtime/device.hpp"
#include "sim/gpu/gpu_control.hpp"

namespace spillway::app {
namespace {

struct TimelineOptions {
  SimulationOptions simulation;
  GoalOptions goal;
  std::optional<std::string> kernel;
};

void add_timeline_flags(CLI::App& app, TimelineOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_virtual_gpu_flags(app, options.simulation.backend);
  add_goal_flags(app, options.goal, "Run first", "until the water has fallen");
  app.add_option("--kernel", options.kernel, "The kernel to draw [the force kernel]")
      ->type_name("NAME");
}

// As in "duration_us".
std::string key_with_unit(std::string_view key, const gpu::Timeline& timeline) {
  return fmt::format("{}_{}", key, timeline.is_virtual ? "instructions" : "us");
}

Json summary_json(const gpu::Timeline& timeline) {
  Json json = json_of(timeline.kernel);
  json.update({{key_with_unit("duration", timeline), timeline.duration},
               {key_with_unit("tail", timeline), timeline.tail},
               {"waves", timeline.waves},
               {"sms_used", timeline.sms_used},
               {"sms_idle", timeline.sm_count - timeline.sms_used},
               {"achieved_occupancy", timeline.achieved_occupancy},
               {"card_occupancy", timeline.card_occupancy}});
  return json;
}

void draw(const gpu::Timeline& timeline, Report& report) {
  constexpr int kColumns = 80;
  constexpr int kRows = 8;
  const double places = timeline.kernel.occupancy.blocks_per_sm * timeline.sm_count;
  const std::vector<double> running = timeline.blocks_running(kColumns);
  report.say("\nBlocks of {} on the card, over its {:.1f} {}:", timeline.kernel.launch.kernel,
             timeline.duration, timeline.is_virtual ? "instructions" : "us");
  for (int row = kRows; row > 0; --row) {
    std::string line;
    for (const double blocks : running) {
      const double fill = blocks / places * kRows - (row - 1);
      line += fill > 0 ? "._#"[std::min(static_cast<int>(2.5 * fill), 2)] : ' ';
    }
    report.say("{:>6.0f} |{}", places * row / kRows, line);
  }
}

void report_timer(const gpu::Timeline& timeline, Report& report) {
  report["timer_tick_us"] = timeline.timer_tick;
  report.say("The card's timer ticks every {:.0f} ns (measured).", 1e3 * timeline.timer_tick);
  if (timeline.is_coarse()) {
    report.warn(
        fmt::format("The blocks of {} last only a few ticks of the timer, so their times and the "
                    "achieved occupancy are rough.",
                    timeline.kernel.launch.kernel));
  }
}

void run_timeline(const TimelineOptions& options, Report& report) {
  const Settings settings = with_rung_of_kernel(settings_from(options.simulation), options.kernel);
  const auto developed = developed_solver(options.simulation, options.goal, report);
  auto& solver = gpu::control_of(*developed);
  solver.configure(settings);
  report.stamp(solver);
  const std::vector<gpu::Timeline> timelines = solver.record_timelines();
  const bool is_virtual = solver.backend() == Backend::kVirtual;

  report.say("\n{:<26}{:>8}{:>7}{:>9}{:>9}{:>10}{:>12}{:>10}{:>12}", "Kernel", "Blocks", "Waves",
             is_virtual ? "Length" : "us", "Tail", "SMs used", "Calculated", "Achieved",
             "Whole card");
  std::vector<std::string> names;
  for (const gpu::Timeline& t : timelines) {
    names.push_back(t.kernel.launch.kernel);
    report["kernels"].push_back(summary_json(t));
    report.say("{:<26}{:>8}{:>7}{:>9.1f}{:>9.1f}{:>10}{:>11.1f}%{:>9.1f}%{:>11.1f}%", names.back(),
               t.blocks.size(), t.waves, t.duration, t.tail, t.sms_used,
               100 * t.kernel.occupancy.fraction, 100 * t.achieved_occupancy,
               100 * t.card_occupancy);
  }
  report.say(
      "The last three are occupancy. {}",
      is_virtual
          ? "Length and tail are not times. Each block lasts for the mean\nnumber of PTX "
            "instructions of its warps (counted), and starts in the first free place (calculated)."
          : "All but 'Calculated' is measured by the blocks themselves.");

  const std::string wanted = options.kernel.value_or(solver.plan().force_launch().kernel);
  const auto found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    throw bad_input("These settings launch no '{}'. Choose from: {}.", wanted,
                    fmt::join(names, ", "));
  }
  const gpu::Timeline& chosen = timelines[found - names.begin()];
  if (!is_virtual) report_timer(chosen, report);
  draw(chosen, report);
  report["kernel"] = summary_json(chosen);
  for (const gpu::BlockRun& block : chosen.blocks) {
    report["timeline"].push_back({{"sm", block.sm},
                                  {"wave", block.wave},
                                  {key_with_unit("start", chosen), block.start},
                                  {key_with_unit("end", chosen), block.end}});
  }
}

std::string timeline_advice_without_gpu(const TimelineOptions& options) {
  return "The virtual GPU needs no card:" +
         suggested_command({"timeline", options.simulation.scene.name, "--backend", "virtual"});
}

}  // namespace

Command timeline_command() {
  return make_command<TimelineOptions>({
      .name = "timeline",
      .summary = "Where and when each block ran",
      .examples = {"timeline dam-break-400"},
      .add_flags = add_timeline_flags,
      .run = run_timeline,
      .advice_without_gpu = timeline_advice_without_gpu,
  });
}

}  // namespace spillway::app
