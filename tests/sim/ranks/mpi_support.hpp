// Starting spillway-mpi as a user would.
#pragma once

#include "tests/support/command.hpp"

#define NEED_MPI()                                                                      \
  SPILLWAY_NEED(std::getenv("SPILLWAY_TEST_MPIRUN") != nullptr, "SPILLWAY_REQUIRE_MPI", \
                "'./run mpi test' runs this")

namespace spillway::test {

// Each rank first runs the shell commands in `before`, in which $RANK is its number.
inline std::vector<std::string> mpi_command(int ranks, const std::string& arguments,
                                            const std::string& before = "") {
  std::vector<std::string> program = spillway_command(arguments);
  program.front() += "-mpi";
  const char* mpirun = std::getenv("SPILLWAY_TEST_MPIRUN");
  std::vector<std::string> command = {
      mpirun != nullptr ? mpirun : "mpirun",
      "-n",
      std::to_string(ranks),
      "--oversubscribe",
      "--bind-to",
      "none",
      "bash",
      "-c",
      fmt::format("RANK=$OMPI_COMM_WORLD_RANK\n{}\nexec \"$@\"", before),
      "-"};
  command.insert(command.end(), program.begin(), program.end());
  return command;
}

// Parsing all of standard output shows that only one rank has printed.
inline Json run_on(int ranks, const std::string& arguments, int exit_code = 0) {
  Process process(mpi_command(ranks, arguments + " --json"));
  EXPECT_EQ(process.wait(), exit_code) << arguments << "\n" << process.errors() << process.output();
  return Json::parse(process.output());
}

}  // namespace spillway::test
