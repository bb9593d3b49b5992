// The words after "--", which `inspect` and `disassemble` pass to nvcc.
#pragma once

#include <span>

#include "app/cli/options.hpp"

namespace spillway::app {

// Takes them off the end of the command line, which starts with the program's name.
std::vector<std::string> take_nvcc_flags(std::span<const char* const>& words);

// Throws Error if there are flags for nvcc, and no file to compile.
void require_file_for_nvcc(Options& o);

}  // namespace spillway::app
