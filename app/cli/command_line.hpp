// Reads the command line, runs the command that it names, and prints the result.
#pragma once

#include "app/cli/job.hpp"

namespace spillway::app {

// Returns the exit code. It throws only if the report itself cannot be written.
int run_command_line(int argc, const char* const* argv, const Job* job = nullptr);

}  // namespace spillway::app
