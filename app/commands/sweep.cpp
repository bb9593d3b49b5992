// `sweep` and `tune`, which differ only in who picks the points.
#include "sim/measure/sweep.hpp"

#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "sim/gpu/device.hpp"
#include "sim/io/files.hpp"
#include "sim/io/sweep_csv.hpp"

namespace spillway::app {
namespace {

template <class Parse>
auto parse_list(std::string_view text, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    std::string_view item = text.substr(begin, end - begin);
    while (item.starts_with(' ')) item.remove_prefix(1);
    values.push_back(parse(item));
    begin = end + 1;
  }
  return values;
}

// The flow is developed with the default settings, since any point of the sweep may be refused.
std::unique_ptr<Solver> developed_solver(const Options& options, Report& report) {
  const Model model = make_model(scene_from(options));
  Goal goal = goal_from(options, developed_flow(model, Backend::kGpu));
  if (options.csv) require_writable(*options.csv);
  if (options.backend && parse_backend(*options.backend) != Backend::kGpu) {
    throw bad_input("Only the GPU has settings to vary. 'spillway bench' times any back end.");
  }
  report.stamp(model, {});
  std::unique_ptr<Solver> solver = make_solver(model, Backend::kGpu, {});
  report["backend"] = name(Backend::kGpu);
  require(set_in_motion(*solver));
  drive(*solver, goal, "developing the flow", report.progress());
  report["snapshot_step"] = solver->progress().step;
  report["snapshot_seconds"] = solver->progress().time;
  report.say("{}: {} fluid particles on the {}, from t = {:.3g} s", model.name, model.fluid_count,
             gpu::require_device().card.name, solver->progress().time);
  return solver;
}

Json row_json(const SweepRow& row) {
  Json json = json_of(row.settings);
  json["status"] = row.status();
  json["ms_per_step"] = row.failure ? Json() : Json(row.median_ms());
  json["spread_ms"] = row.failure ? Json() : Json(row.spread_ms());
  json["readback_ms"] = row.failure ? Json() : Json(row.readback_ms);
  json["validation_error"] = row.error ? Json(*row.error) : Json();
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
    report.say("{}{:>11.4f}{:>9.4f}{:>10.4f}", text, row.median_ms(), row.spread_ms(),
               row.readback_ms);
  } else {
    const Failure& failure = *row.failure;
    report.say("{}  {}: {}", text, row.status(),
               failure.cuda_error.empty() ? failure.message : failure.cuda_error);
  }
}

void report_rows(const Options& options, const Sweep& sweep, const std::vector<SweepRow>& rows,
                 Report& report) {
  report["timed_steps"] = sweep.steps();
  report["repeats"] = options.repeats;
  report["rows"] = Json::array();
  report.say("Median and spread of {} timings of {} steps; each point was validated first.\n",
             options.repeats, sweep.steps());
  report.say("{:<10}{:<17}{:>6}{:>6}{:>6}{:>6}{:>7}{:>7}{:>11}{:>9}{:>10}", "Neighbors", "Memory",
             "Block", "Cap", "Batch", "Regs", "Spill", "Occ.", "ms a step", "Spread", "Readback");
  for (const SweepRow& row : rows) {
    report["rows"].push_back(row_json(row));
    say_row(row, report);
  }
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
  const SweepLists lists{parse_list(options.neighbors, parse_neighbors),
                         parse_list(options.memory, parse_memory),
                         parse_list(options.neighbor_batch, parse_neighbor_batch),
                         parse_list(options.max_registers, parse_max_registers),
                         parse_list(options.block_size, parse_block_size),
                         options.allow_long_kernels};
  const auto solver = developed_solver(options, report);
  Sweep sweep(dynamic_cast<gpu::GpuSolver&>(*solver), {options.repeats, options.timed_steps});
  report_rows(options, sweep, sweep.measure(lists.points(), "sweeping", report.progress()), report);
}

void tune_command(const Options& options, Report& report) {
  const Settings start = settings_from(options);
  const auto solver = developed_solver(options, report);
  Sweep sweep(dynamic_cast<gpu::GpuSolver&>(*solver), {options.repeats, options.timed_steps});
  const std::vector<SweepRow> rows = tune(sweep, start, report.progress());
  report_rows(options, sweep, rows, report);
  if (fastest(rows) == nullptr) require(rows.front().failure);
}

}  // namespace spillway::app
