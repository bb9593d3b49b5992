// Builds a CUDA file for the virtual GPU: with clang, and against the headers in ../include.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"

namespace spillway::vgpu {

constexpr const char* kClangProgram = "clang++-22";
constexpr Limits kToolLimits = {600};

class ClangBuild {
 public:
  // `options` are those that clang spells as nvcc does, such as -I, -D and -std. Throws Error.
  // `limits` and `stop` apply to each run of clang.
  ClangBuild(std::filesystem::path file, int arch, const std::vector<std::string>& options,
             const Limits& limits = kToolLimits, std::stop_token stop = {});

  // Both throw Error, with clang's message. The program needs the PTX, so call this first.
  [[nodiscard]] std::string compile_device_code() const;
  // Links the virtual GPU's runtime library, and returns the program's path.
  [[nodiscard]] std::filesystem::path compile_program() const;

  [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }

 private:
  void run_or_throw(const std::vector<std::string>& words) const;
  void run_clang(const std::vector<std::string>& more) const;

  std::filesystem::path file_;
  int arch_;
  Limits limits_;
  std::stop_token stop_;
  TemporaryFolder folder_;
  std::filesystem::path prefix_;  // the folder above clang's own
  std::vector<std::string> words_;
};

}  // namespace spillway::vgpu
