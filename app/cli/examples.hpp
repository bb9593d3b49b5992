#pragma once

#include <string>
#include <string_view>

namespace spillway::app {

// The end of a command's --help. With no name, that of the program itself.
std::string examples_of(std::string_view command);

}  // namespace spillway::app
