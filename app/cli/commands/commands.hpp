// The list of commands. Each is described in the file of its name, in this folder.
#pragma once

#include <vector>

#include "app/cli/command.hpp"
#include "app/cli/job.hpp"

namespace spillway::app {

// These three also run on the ranks of a job.
Command run_command(const Job* job = nullptr);
Command validate_command(const Job* job = nullptr);
Command bench_command(const Job* job = nullptr);

Command verify_command();
Command sweep_command();
Command tune_command();
Command render_command();
Command map_command();
Command compare_command();
Command timeline_command();
Command exec_command();
Command inspect_command();
Command disassemble_command();
Command occupancy_command();
Command try_command();
Command fault_command();
Command lesson_command();
Command course_command();
Command doctor_command();

// In the order of `spillway --help`.
inline std::vector<Command> all_commands() {
  return {run_command(),         verify_command(),    validate_command(), bench_command(),
          sweep_command(),       tune_command(),      render_command(),   map_command(),
          compare_command(),     timeline_command(),  exec_command(),     inspect_command(),
          disassemble_command(), occupancy_command(), try_command(),      fault_command(),
          lesson_command(),      course_command(),    doctor_command()};
}

}  // namespace spillway::app
