// What the report of `spillway-mpi` says about the ranks. Every rank must call these.
#pragma once

#include "app/cli/report.hpp"
#include "sim/rank_control.hpp"

namespace spillway::app {

// Adds the JSON keys.
void stamp_ranks(const ranks::Loads& loads, Report& report);
// Adds them too, and prints a table with a row for each rank. It does nothing for a solver of one
// process.
void say_loads(const Solver& solver, Report& report);

}  // namespace spillway::app
