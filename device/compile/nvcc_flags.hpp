// The flags of a user's own nvcc command, sorted by what an inspection must do with them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spillway::gpu {

struct NvccFlags {
  std::vector<std::string> archs;    // "sm_90a", from -arch, -code and -gencode; each once
  std::optional<int> max_registers;  // from -maxrregcount
  bool debug = false;                // -G
  std::string standard;              // "c++17", from -std
  // Passed on as they are. Flags that choose what nvcc writes, such as -c and -o, are left out.
  std::vector<std::string> others;
};

// Throws Error if a flag lacks its value, or leaves no figures to report.
NvccFlags read_nvcc_flags(const std::vector<std::string>& words);

}  // namespace spillway::gpu
