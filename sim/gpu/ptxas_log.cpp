#include "sim/gpu/ptxas_log.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <sstream>

namespace spillway::gpu {
namespace {

// The number that stands just before `label`, or zero.
int number_before(std::string_view line, std::string_view label) {
  const std::size_t end = line.find(label);
  if (end == std::string_view::npos || end == 0) return 0;
  const std::size_t begin = line.find_last_not_of("0123456789", end - 1) + 1;
  int value = 0;
  (void)std::from_chars(line.begin() + begin, line.begin() + end, value);
  return value;
}

std::string_view text_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  return at == std::string_view::npos ? "" : line.substr(at + label.size());
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), std::free);
  return status == 0 ? text.get() : symbol;
}

}  // namespace

std::vector<KernelReport> parse_ptxas_log(std::string_view log) {
  std::vector<KernelReport> kernels;
  std::string symbol;
  bool about_kernel = false;  // functions that were not inlined get a line of properties too
  std::istringstream lines{std::string(log)};
  for (std::string line; std::getline(lines, line);) {
    if (const auto rest = text_after(line, "Compiling entry function '"); !rest.empty()) {
      symbol = rest.substr(0, rest.find('\''));
      kernels.push_back({demangled(symbol)});
    } else if (const auto subject = text_after(line, "properties for "); !subject.empty()) {
      about_kernel = subject == symbol;
    } else if (about_kernel && line.find(" bytes stack frame") != std::string::npos) {
      kernels.back().stack_bytes = number_before(line, " bytes stack frame");
      kernels.back().spill_store_bytes = number_before(line, " bytes spill stores");
      kernels.back().spill_load_bytes = number_before(line, " bytes spill loads");
    } else if (!kernels.empty() && line.find(": Used ") != std::string::npos) {
      kernels.back().registers = number_before(line, " registers");
      kernels.back().barriers = number_before(line, " barriers");
      kernels.back().shared_bytes = number_before(line, " bytes smem");
    }
  }
  return kernels;
}

std::vector<std::string> warnings_in(std::string_view log) {
  std::vector<std::string> warnings;
  std::istringstream lines{std::string(log)};
  for (std::string line; std::getline(lines, line);) {
    const bool is_warning =
        line.starts_with("ptxas warning") || line.find(": warning") != std::string::npos;
    if (is_warning && std::ranges::find(warnings, line) == warnings.end()) warnings.push_back(line);
  }
  return warnings;
}

}  // namespace spillway::gpu
