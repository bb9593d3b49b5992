// Builds a user's CUDA program, unchanged, and runs it in a child process.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "device/card.hpp"
#include "device/compile/program.hpp"
#include "device/virtual/job.hpp"
#include "device/virtual/tools/clang_build.hpp"

namespace spillway::vgpu {

struct UserProgram {
  std::filesystem::path file;
  std::vector<std::string> options = {};    // -I, -D and -std
  std::vector<std::string> arguments = {};  // for its main()
  Limits limits = {};
};

struct LaunchRecord {
  std::string name;       // "add<float>"
  std::string signature;  // "void add<float>(float*, int)"
  std::array<std::uint32_t, 3> grid;
  std::array<std::uint32_t, 3> block;
  int registers = 0;  // reported by NVIDIA's compiler
  std::string error;  // CUDA's name for it; empty if the launch finished
  Counters counters;
  std::vector<LineCounters> lines;
};

struct Execution {
  Finished process;
  std::vector<LaunchRecord> launches = {};  // in the order in which the program made them
  std::vector<Finding> findings = {};       // one for each kind and place
  std::string lacking = {};  // what the virtual GPU does not have, if that ended the run
  bool reads_time = false;
};

// A program that clang has built for the virtual GPU.
class VirtualProgram {
 public:
  // The limits are those of each run of clang. Throws Error, with clang's message.
  VirtualProgram(UserProgram program, int arch, const Limits& to_compile = kToolLimits,
                 const std::stop_token& stop = {});

  // `real` is the same file as NVIDIA's compiler built it. Only its report is used, which decides
  // whether a launch is refused. Throws Error if the PTX cannot be read.
  [[nodiscard]] Execution run(const gpu::Card& card, const gpu::Program& real,
                              const RunOptions& options) const;

 private:
  UserProgram program_;
  std::stop_token stop_;
  ClangBuild build_;
  std::string ptx_;
  std::filesystem::path path_;
};

// Both throw Error if the file cannot be built.
Execution execute_on_virtual_gpu(const UserProgram& program, const gpu::Card& card,
                                 const RunOptions& options);
Execution execute_on_card(const UserProgram& program, const gpu::Card& card);

}  // namespace spillway::vgpu
