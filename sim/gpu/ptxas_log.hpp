// Reading the report that `ptxas -v` prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spillway::gpu {

struct KernelReport {
  std::string name;  // demangled
  int registers = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int stack_bytes = 0;
  int shared_bytes = 0;  // static only; the launch may add more
  int barriers = 0;
};

std::vector<KernelReport> parse_ptxas_log(std::string_view log);

// The log's warnings, such as that a register cap was raised or ignored; each once.
std::vector<std::string> warnings_in(std::string_view log);

}  // namespace spillway::gpu
