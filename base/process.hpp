// Running another program: from a list of arguments, never through a shell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming): the library's name
}

namespace spillway {

enum class Limit : std::uint8_t { kNone, kTime, kOutput, kMemory };

struct Limits {
  double seconds = 0;
  std::size_t printed_bytes = std::size_t{1} << 30;
  std::size_t memory_bytes =
      std::numeric_limits<std::size_t>::max();  // resident, in any one process

  // "it was still running after 20 s"
  [[nodiscard]] std::string excess(Limit limit) const;
};

struct Finished {
  int exit_code = 0;    // 128 and the signal's number, if one ended it
  bool killed = false;  // it passed a limit, or was asked to stop
  std::string output;
  std::string errors;
  Limit exceeded = Limit::kNone;
};

// The first word is the program's path. If it is killed, so are the programs that it started.
// Throws Error if it cannot be started, or if its exit code is lost.
Finished run_program(const std::vector<std::string>& words, const Limits& limits,
                     const std::stop_token& stop = {});
inline Finished run_program(const std::vector<std::string>& words, double most_seconds,
                            const std::stop_token& stop = {}) {
  return run_program(words, Limits{most_seconds}, stop);
}

// The same, but the program has this one's standard input, output and error. The result has no
// output, and `limits.printed_bytes` does not apply.
Finished run_attached_program(const std::vector<std::string>& words, const Limits& limits,
                              const std::stop_token& stop = {});

// Zero if there is no such process.
std::size_t resident_bytes_of(int id);

// A program that reads its standard input from this one. If the program fails, each function throws
// Error with the program's error output. The destructor kills it, unless finish() was called.
class FedProgram {
 public:
  explicit FedProgram(const std::vector<std::string>& words);
  FedProgram(const FedProgram&) = delete;
  FedProgram& operator=(const FedProgram&) = delete;
  ~FedProgram();

  void feed(std::string_view bytes);
  void finish();

 private:
  std::string name_;
  TemporaryFolder folder_;
  std::unique_ptr<reproc::process> child_;  // null after finish()
};

// Looks in `folders`, and then along PATH.
std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  std::vector<std::filesystem::path> folders = {});

}  // namespace spillway
