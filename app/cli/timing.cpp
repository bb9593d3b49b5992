#include "app/cli/timing.hpp"

#include "app/cli/command.hpp"
#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/sweep_csv.hpp"

namespace spillway::app {
namespace {

Json row_json(const SweepRow& row) {
  Json json = json_of(row.settings);
  json["status"] = row.status();
  json["ms_per_step"] = !row.timed() ? Json() : Json(row.median_ms());
  json["spread_ms"] = !row.timed() ? Json() : Json(row.spread_ms());
  json["readback_ms"] = !row.timed() ? Json() : Json(row.readback_ms);
  json["validation_error"] = or_null(row.error);
  if (row.counters) json["counters"] = json_of(*row.counters);
  if (row.force_kernel) json["force_kernel"] = json_of(*row.force_kernel);
  if (row.failure) json["error"] = json_of(*row.failure);
  return json;
}

void say_row(const SweepRow& row, Report& report) {
  const Settings& s = row.settings;
  std::string text = fmt::format("{:<10}{:<17}{:>6}{:>6}{:>6}", name(s.neighbors), name(s.memory),
                                 number_or(s.block_size, "auto"),
                                 number_or(s.max_registers, "none"), s.neighbor_batch);
  if (const auto& kernel = row.force_kernel) {
    text += fmt::format("{:>6}{:>7}{:>6.0f}%", kernel->report.registers,
                        kernel->report.spill_store_bytes, 100 * kernel->occupancy.fraction);
  }
  if (!row.failure) {
    if (row.timed())
      text += fmt::format("{:>11.4f}{:>9.4f}{:>10.4f}", row.median_ms(), row.spread_ms(),
                          row.readback_ms);
    if (const auto& counters = row.counters)
      text += fmt::format("{:>14}{:>13}{:>11}{:>12}", counters->warp_instructions,
                          counters->global_load_sectors, counters->shared_wavefronts,
                          counters->bus_bytes);
    if (s.cap_method != Settings{}.cap_method) text += fmt::format("  {}", name(s.cap_method));
    if (s.extra_shared_bytes > 0) text += fmt::format("  +{} B shared", s.extra_shared_bytes);
    report.say("{}{}", text, s.debug ? "  -G" : "");
  } else {
    const Failure& failure = *row.failure;
    report.say("{}  {}: {}", text, row.status(),
               failure.cuda_error.empty() ? failure.message : failure.cuda_error);
  }
}

}  // namespace

void add_timing_flags(CLI::App& app, TimingOptions& options, SettingValues values) {
  add_simulation_flags(app, options.simulation, values);
  add_goal_flags(app, options.snapshot, "Develop the snapshot", "until the water has fallen");
  add_number<std::int64_t>(app, "--timed-steps", options.timed_steps, "N",
                           "Steps in each timing [about 50 ms]", 1, 1'000'000'000);
  add_number<int>(app, "--repeats", options.repeats, "N", "Timings of each point [5]", 1, 1000);
  app.add_option("--csv", options.csv, "Write the rows here too")->type_name("F.csv");
}

std::unique_ptr<Solver> solver_at_snapshot(const TimingOptions& options, Report& report) {
  return developed_solver(options.simulation, options.snapshot, report, options.csv);
}

Sweep start_sweep(const TimingOptions& options, Solver& solver, Report& report) {
  Sweep sweep(gpu::control_of(solver), {options.repeats, options.timed_steps});
  if (solver.backend() == Backend::kVirtual) {
    report.say(
        "Each point was validated. The counters are those of its force kernel in one step.\n");
    return sweep;
  }
  report["timed_steps"] = sweep.steps();
  report["repeats"] = options.repeats;
  report.say("Medians of {} timings of {} steps, in ms a step; each point was validated first.\n",
             options.repeats, sweep.steps());
  return sweep;
}

std::vector<SweepRow> measure_or_predict(const TimingOptions& options, const std::string& arch,
                                         const std::vector<Settings>& points, Report& report) {
  const Backend backend = usable_backend_from(options.simulation.backend, report);
  if (backend == Backend::kVirtual) {
    TimingOptions as_card = options;
    as_card.simulation.backend.arch = arch;
    const auto solver = solver_at_snapshot(as_card, report);
    return start_sweep(options, *solver, report).measure(points, "counting", report.progress());
  }
  if (backend == Backend::kGpu) {
    if (gpu::chosen_card(arch).arch != gpu::default_card().arch) {
      throw bad_input("To calculate for a card that is not this machine's, add --backend cpu.");
    }
    const auto solver = solver_at_snapshot(options, report);
    return start_sweep(options, *solver, report).measure(points, "timing", report.progress());
  }
  const Model model = make_model(scene_from(options.simulation));
  const gpu::Card& card = gpu::chosen_card(arch);
  report.stamp(model, settings_from(options.simulation.settings));
  report["arch"] = card.arch_name();
  report.say("Nothing is timed without a GPU. Occupancy and refusals are calculated for the {}.\n",
             card.name);
  std::vector<SweepRow> rows;
  rows.reserve(points.size());
  for (const Settings& point : points) rows.push_back(predict_point(model, point, card));
  return rows;
}

void say_rows(const std::vector<SweepRow>& rows, Report& report) {
  const bool is_counted =
      std::ranges::any_of(rows, [](const SweepRow& row) { return row.counters.has_value(); });
  report.say("{:<10}{:<17}{:>6}{:>6}{:>6}{:>6}{:>7}{:>7}{}", "Neighbors", "Memory", "Block", "Cap",
             "Batch", "Regs", "Spill", "Occ.",
             is_counted ? "  Instructions Sectors read Wavefronts   Bus bytes"
                        : "  ms a step   Spread  Readback");
  for (const SweepRow& row : rows) say_row(row, report);
}

void report_rows(const TimingOptions& options, const std::vector<SweepRow>& rows, Report& report) {
  report["rows"] = Json::array();
  for (const SweepRow& row : rows) report["rows"].push_back(row_json(row));
  if (const SweepRow* best = fastest(rows)) {
    report["best"] = row_json(*best);
    report["flags"] = flags(best->settings);
    report.say("\nFastest, at {:.4f} ms a step:\n{}", best->median_ms(), flags(best->settings));
  }
  if (options.csv) write_file(*options.csv, sweep_csv(rows));

  for (const SweepRow& row : rows) {
    if (row.failure && row.status() != "refused") {
      throw Error({.cause = row.failure->cause,
                   .message = fmt::format("With {}: {}", flags(row.settings), row.failure->message),
                   .findings = row.failure->findings});
    }
  }
}

std::string timing_advice_without_gpu(const TimingOptions& options) {
  const std::string& scene = options.simulation.scene.name;
  return "Without one, these count on the virtual GPU, calculate occupancy, and time the CPU:" +
         suggested_command({"sweep", scene, "--backend", "virtual"}) +
         suggested_command({"map", scene}) + suggested_command({"bench", scene});
}

}  // namespace spillway::app
