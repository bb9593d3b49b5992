#include <algorithm>
#include <csignal>
#include <cstdio>
#include <span>

#include "app/cli/command_line.hpp"
#include "app/cli/report.hpp"
#include "app/cli/without_gpu.hpp"
#include "sim/gpu/compiler.hpp"

namespace spillway::app {
namespace {

Status attempt(int argc, const char* const* argv, Report& report, bool& answered) {
  Invocation invocation;
  try {
    invocation = parse_command_line(argc, argv);
    answered = invocation.command == nullptr;
    if (!answered) invocation.command(invocation.options, report);
    return {};
  } catch (const std::exception& error) {
    return with_advice_for(invocation, failure_from(error));
  }
}

}  // namespace
}  // namespace spillway::app

int main(int argc, char** argv) try {
  // Looked for here, so that a command line that does not parse still gets its answer in JSON.
  const bool as_json = std::ranges::any_of(std::span(argv, argc),
                                           [](std::string_view word) { return word == "--json"; });
  (void)std::signal(SIGXFSZ, SIG_IGN);  // a file that grows too large is an error like a full disk
  // If the parent ignored this signal, the exit codes of our own children would be thrown away.
  (void)std::signal(SIGCHLD, SIG_DFL);
  spillway::app::Report report(as_json);
  bool answered = false;
  const spillway::Status failure = spillway::app::attempt(argc, argv, report, answered);
  spillway::gpu::wait_for_compiles();
  return answered ? 0 : report.finish(failure);
} catch (const std::exception& error) {  // the report itself could not be written
  std::perror(error.what());
  return static_cast<int>(spillway::cause_of(error));
}
