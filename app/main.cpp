// The program's entry point. Everything else is in cli/.
#include <csignal>
#include <cstdio>

#include "app/cli/command_line.hpp"
#include "base/failure.hpp"

int main(int argc, char** argv) try {
  (void)std::signal(SIGXFSZ, SIG_IGN);  // a file that grows too large is an error like a full disk
  // If the parent ignored this signal, the exit codes of our own children would be thrown away.
  (void)std::signal(SIGCHLD, SIG_DFL);
  return spillway::app::run_command_line(argc, argv);
} catch (const std::exception& error) {  // the report itself could not be written
  std::perror(error.what());
  return static_cast<int>(spillway::cause_of(error));
}
