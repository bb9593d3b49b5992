// Reading what the compiler prints: the reports of ptxas and nvlink, warnings and errors.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spillway::gpu {

// A kernel's own limit on its registers: __maxnreg__(maxnreg) or __launch_bounds__(threads,
// blocks).
struct CapAttribute {
  std::optional<int> maxnreg = {};
  std::optional<int> threads = {};
  std::optional<int> blocks = {};

  auto operator<=>(const CapAttribute&) const = default;
};

// A __device__ function that was not inlined.
struct FunctionReport {
  std::string symbol;
  int stack_bytes = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;

  [[nodiscard]] std::string name() const;  // demangled
};

// The stack and the spills are those of the kernel's own code, without the functions that it calls.
struct KernelReport {
  std::string name;  // demangled
  int registers = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int stack_bytes = 0;   // "lmem" in old logs
  int shared_bytes = 0;  // static only; the launch may add more
  int barriers = 0;
  std::string symbol = {};
  int arch = 0;                             // zero if the log does not say
  CapAttribute attribute = {};              // from the PTX; no log has it
  std::string arch_suffix = {};             // the "a" of sm_90a
  int cumulative_stack_bytes = 0;           // with the functions that it calls; zero if not given
  std::vector<FunctionReport> called = {};  // those that the log ties to this kernel
  bool is_linked = false;                   // nvlink's figures have replaced those of ptxas
  std::vector<std::string> errors = {};     // the log's errors that name this kernel

  // "sm_90a"; empty if the log does not say.
  [[nodiscard]] std::string compiled_for() const;
};

struct BuildLog {
  std::vector<KernelReport> kernels;
  // With -G or -rdc=true a function is compiled once, and the log does not say what calls it.
  std::vector<FunctionReport> separate_functions;
  std::vector<std::string> errors;          // of any tool, each once
  std::vector<std::string> not_understood;  // lines that seem to belong to the report
};

// Reads what ptxas and nvlink print with -v. Also takes a log as people paste it: from any version
// since CUDA 1, among other build output, with a web page's quotation marks, or only its "Used"
// line.
BuildLog read_build_log(std::string_view log);

// The kernels of read_build_log().
std::vector<KernelReport> parse_ptxas_log(std::string_view log);

// The log's warnings, such as that a register cap was raised or ignored; each once.
std::vector<std::string> warnings_in(std::string_view log);

struct CompileError {
  std::string file;
  int line = 0;
  std::string message;
};

std::vector<CompileError> errors_in(std::string_view log);

}  // namespace spillway::gpu
