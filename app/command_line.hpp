#pragma once

#include "app/commands/commands.hpp"

namespace spillway::app {

struct Invocation {
  Command command = nullptr;  // null if --help or --version has been answered
  Options options;
};

// Throws Error.
Invocation parse_command_line(int argc, const char* const* argv);

}  // namespace spillway::app
