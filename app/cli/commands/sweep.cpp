// `sweep`, `tune`, `map` and `compare`, which differ only in who picks the points.
#include "sim/measure/sweep.hpp"

#include "app/cli/commands/commands.hpp"
#include "app/cli/flag_values.hpp"
#include "app/cli/report.hpp"
#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/sweep_csv.hpp"

namespace spillway::app {
namespace {

template <class Parse>
auto parse_list(std::string_view flag, std::string_view text, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string_view item : items_of(flag, text)) values.push_back(parse(item));
  return values;
}

Json row_json(const SweepRow& row) {
  Json json = json_of(row.settings);
  json["status"] = row.status();
  json["ms_per_step"] = !row.timed() ? Json() : Json(row.median_ms());
  json["spread_ms"] = !row.timed() ? Json() : Json(row.spread_ms());
  json["readback_ms"] = !row.timed() ? Json() : Json(row.readback_ms);
  json["validation_error"] = or_null(row.error);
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
    if (s.cap_method != Settings{}.cap_method) text += fmt::format("  {}", name(s.cap_method));
    if (s.extra_shared_bytes > 0) text += fmt::format("  +{} B shared", s.extra_shared_bytes);
    report.say("{}{}", text, s.debug ? "  -G" : "");
  } else {
    const Failure& failure = *row.failure;
    report.say("{}  {}: {}", text, row.status(),
               failure.cuda_error.empty() ? failure.message : failure.cuda_error);
  }
}

void say_table(const std::vector<SweepRow>& rows, Report& report) {
  report.say("{:<10}{:<17}{:>6}{:>6}{:>6}{:>6}{:>7}{:>7}{:>11}{:>9}{:>10}", "Neighbors", "Memory",
             "Block", "Cap", "Batch", "Regs", "Spill", "Occ.", "ms a step", "Spread", "Readback");
  for (const SweepRow& row : rows) say_row(row, report);
}

void say_map(const std::vector<SweepRow>& rows, Report& report) {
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
}

Sweep start_sweep(const Options& options, Solver& solver, Report& report) {
  Sweep sweep(gpu::control_of(solver), {options.repeats, options.timed_steps});
  report["timed_steps"] = sweep.steps();
  report["repeats"] = options.repeats;
  report.say("Medians of {} timings of {} steps, in ms a step; each point was validated first.\n",
             options.repeats, sweep.steps());
  return sweep;
}

// With no GPU, as much as the compiler and the card's limits can tell.
std::vector<SweepRow> measure_or_predict(const Options& options,
                                         const std::vector<Settings>& points, Report& report) {
  if (backend_from(options, report) == Backend::kGpu) {
    if (gpu::chosen_card(options.arch).arch != gpu::default_card().arch) {
      throw bad_input("To calculate for a card that is not this machine's, add --backend cpu.");
    }
    const auto solver = developed_solver(options, report);
    return start_sweep(options, *solver, report).measure(points, "timing", report.progress());
  }
  const Model model = make_model(scene_from(options));
  const gpu::Card& card = gpu::chosen_card(options.arch);
  report.stamp(model, settings_from(options));
  report["arch"] = card.arch_name();
  report.say("Nothing is timed without a GPU. Occupancy and refusals are calculated for the {}.\n",
             card.name);
  std::vector<SweepRow> rows;
  rows.reserve(points.size());
  for (const Settings& point : points) rows.push_back(predict_point(model, point, card));
  return rows;
}

void report_rows(const Options& options, const std::vector<SweepRow>& rows, Report& report) {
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
      throw Error({row.failure->cause,
                   fmt::format("With {}: {}", flags(row.settings), row.failure->message)});
    }
  }
}

}  // namespace

void sweep_command(const Options& options, Report& report) {
  const SweepLists lists{
      parse_list("--neighbors", options.neighbors, parse_neighbors),
      parse_list("--memory", options.memory, parse_memory),
      parse_list("--neighbor-batch", options.neighbor_batch, parse_neighbor_batch),
      parse_list("--max-registers", options.max_registers, parse_max_registers),
      parse_list("--block-size", options.block_size, parse_block_size),
      options.allow_long_kernels,
      parse_list("--cap-with", options.cap_with, parse_cap_method),
      parse_list("--extra-shared", options.extra_shared, parse_extra_shared_bytes),
      options.debug,
      options.kernels ? read_kernel_files(*options.kernels) : nullptr};
  const auto solver = developed_solver(options, report);
  const std::vector<SweepRow> rows =
      start_sweep(options, *solver, report).measure(lists.points(), "sweeping", report.progress());
  say_table(rows, report);
  report_rows(options, rows, report);
}

void tune_command(const Options& options, Report& report) {
  const Settings start = settings_from(options);
  const auto solver = developed_solver(options, report);
  Sweep sweep = start_sweep(options, *solver, report);
  const std::vector<SweepRow> rows = tune(sweep, start, report.progress());
  say_table(rows, report);
  report_rows(options, rows, report);
  if (fastest(rows) == nullptr) require(rows.front().failure);
}

void map_command(const Options& options, Report& report) {
  const Settings base = settings_from(options);
  if (base.block_size || base.max_registers) {
    throw bad_input(
        "The map has its own block sizes and caps. 'spillway sweep' takes lists of yours.");
  }
  const std::vector<SweepRow> rows = measure_or_predict(options, map_points(base), report);
  say_map(rows, report);
  report_rows(options, rows, report);
}

void compare_command(const Options& options, Report& report) {
  const Settings a = settings_from(options);
  const std::vector<SweepRow> rows =
      measure_or_predict(options, {a, with_flags(a, options.against.value_or(""))}, report);
  say_table(rows, report);
  const bool timed = rows[0].timed() && rows[1].timed();
  report["b_over_a"] = timed ? Json(rows[1].median_ms() / rows[0].median_ms()) : Json();
  report["summary"] = comparison(rows[0], rows[1]);
  report.say("\nThe first row is A. {}", comparison(rows[0], rows[1]));
  report_rows(options, rows, report);
}

}  // namespace spillway::app
