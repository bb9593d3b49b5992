// Builds a CUDA file for the virtual GPU: with clang, and against the headers in ../include.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace spillway::vgpu {

class ClangBuild {
 public:
  // `options` are those that clang spells as nvcc does, such as -I, -D and -std. Throws Error.
  ClangBuild(std::filesystem::path file, int arch, const std::vector<std::string>& options);

  // Both throw Error, with clang's message. The program needs the PTX, so call this first.
  [[nodiscard]] std::string compile_device_code(const std::stop_token& stop = {}) const;
  // Links the virtual GPU's runtime library, and returns the program's path.
  [[nodiscard]] std::filesystem::path compile_program() const;

  [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }

 private:
  void run_clang(const std::vector<std::string>& more, const std::stop_token& stop = {}) const;

  std::filesystem::path file_;
  int arch_;
  TemporaryFolder folder_;
  std::filesystem::path prefix_;  // the folder above clang's own
  std::vector<std::string> words_;
};

}  // namespace spillway::vgpu
