// The subcommands. Each writes to the report, and throws Error to fail.
#pragma once

#include "app/cli/options.hpp"

namespace spillway::app {

using Command = void (*)(const Options&, Report&);

void show_command(const Options& options, Report& report);
void run_command(const Options& options, Report& report);
void render_command(const Options& options, Report& report);
void validate_command(const Options& options, Report& report);
void verify_command(const Options& options, Report& report);
void bench_command(const Options& options, Report& report);
void sweep_command(const Options& options, Report& report);
void tune_command(const Options& options, Report& report);
void inspect_command(const Options& options, Report& report);
void map_command(const Options& options, Report& report);
void compare_command(const Options& options, Report& report);
void timeline_command(const Options& options, Report& report);
void disassemble_command(const Options& options, Report& report);
void try_command(const Options& options, Report& report);
void fault_command(const Options& options, Report& report);
void occupancy_command(const Options& options, Report& report);
void lesson_command(const Options& options, Report& report);
void doctor_command(const Options& options, Report& report);

}  // namespace spillway::app
