#pragma once

#include "app/cli/commands/commands.hpp"

namespace spillway::app {

struct Invocation {
  Command command = nullptr;  // null if --help or --version has been answered
  Options options;
};

// Throws Error.
Invocation parse_command_line(int argc, const char* const* argv);

// What `spillway FLAGS` would open the window with. Throws Error.
Options window_options_of(std::string_view flags);

}  // namespace spillway::app
