// What a compiler is asked for, and what it gives back.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/compile/kernel_files.hpp"
#include "device/compile/ptxas_log.hpp"

namespace spillway::gpu {

struct Cap {
  std::optional<int> flag = {};  // --maxrregcount
  CapAttribute attribute = {};
};

// How to compile. NVRTC and nvcc spell these options alike.
struct Recipe {
  int arch = 90;
  std::optional<int> max_registers = {};
  bool debug = false;
  std::vector<std::string> more = {};  // "-DX=1", "-I/usr/include", "--use_fast_math"
  std::string standard = "c++20";      // empty for the compiler's default
  std::string arch_suffix = {};        // the "a" of sm_90a

  // Throws Error if the compiler does not know the architecture.
  [[nodiscard]] std::vector<std::string> options() const;
};

struct Program {
  std::string cubin;
  std::string log;
  std::vector<KernelReport> kernels;
  double compile_seconds = 0;
  std::string ptx = {};
  std::string compiler = {};  // "NVRTC 13.0"
  Recipe recipe = {};
  std::string file = {};  // the user's; empty for Spillway's own kernels
  std::shared_ptr<const KernelFiles> edited = {};
  std::string source = {};  // the text that NVRTC was given, which includes the kernel files

  // Throws Error if there is none of that name.
  [[nodiscard]] const KernelReport& kernel(std::string_view name) const;
  [[nodiscard]] const KernelFiles& kernel_files() const {
    return edited ? *edited : built_in_kernel_files();
  }

  // Fills in `kernels`, from the log and the PTX.
  void read_reports();
};

// The nvcc command that compiles this kernel with the same options, and prints its report. nvcc
// addresses shared memory with 32 bits and NVRTC with 64, so there its figures can differ a little.
std::string nvcc_command(const Program& program, const KernelReport& kernel);

}  // namespace spillway::gpu
