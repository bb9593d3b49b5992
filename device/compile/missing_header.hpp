// What to do about a header that nvcc could not find.
#pragma once

#include <string>
#include <string_view>

namespace spillway::gpu {

// "cufft.h", from the compiler's log; empty if no header is missing.
std::string_view missing_header_in(std::string_view log);

// For a header of NVIDIA's: its conda-forge package, and a command that adds the package to the
// environment that nvcc is in.
std::string advice_on_header(std::string_view header);

}  // namespace spillway::gpu
