// What `sweep`, `tune`, `map` and `compare` share. Each times several settings from one snapshot of
// the flow, and they differ only in how the settings are chosen. The functions throw Error.
#pragma once

#include <memory>
#include <vector>

#include "app/cli/simulation_options.hpp"
#include "sim/measure/sweep.hpp"

namespace spillway::app {

struct TimingOptions {
  SimulationOptions simulation;
  GoalOptions snapshot;
  std::optional<std::int64_t> timed_steps;
  int repeats = 5;
  std::optional<std::string> csv;
};

void add_timing_flags(CLI::App& app, TimingOptions& options, SettingValues values);

// A solver on the GPU or the virtual GPU that holds the snapshot.
std::unique_ptr<Solver> solver_at_snapshot(const TimingOptions& options, Report& report);
Sweep start_sweep(const TimingOptions& options, Solver& solver, Report& report);

// With no GPU, the rows hold what the compiler and the limits of the card `arch` can tell.
std::vector<SweepRow> measure_or_predict(const TimingOptions& options, const std::string& arch,
                                         const std::vector<Settings>& points, Report& report);

void say_rows(const std::vector<SweepRow>& rows, Report& report);

// Writes the JSON and the CSV file. It then throws if a row failed in any way but a refusal.
void report_rows(const TimingOptions& options, const std::vector<SweepRow>& rows, Report& report);

std::string timing_advice_without_gpu(const TimingOptions& options);

}  // namespace spillway::app
