// How things go wrong. What can fail in the normal course of a run, a launch above all, returns a
// Status. What makes a request impossible from the start throws an Error.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/finding.hpp"
#include "base/settings.hpp"

namespace spillway {

// The values are the program's exit codes.
enum class Cause : std::uint8_t {
  kCheckFailed = 1,
  kBadInput = 2,
  kGpuRefused = 3,
  kNoGpu = 4,
  kDiverged = 5,
  kInternal = 6  // a mistake in Spillway itself
};

struct Fix {
  std::string label;  // "cap at 128"
  std::string flag;   // "--max-registers 128"
  Settings settings;  // the failed settings, with the fix applied
};

struct Failure {
  Cause cause = Cause::kBadInput;
  std::string message;
  std::string cuda_error = {};  // the enumerator's name, where CUDA gave one
  std::string kernel = {};
  std::vector<Fix> fixes = {};
  std::vector<vgpu::Finding> findings = {};
};

// Empty on success.
using Status = std::optional<Failure>;

class Error : public std::runtime_error {
 public:
  explicit Error(Failure failure)
      : std::runtime_error(failure.message), failure_(std::move(failure)) {}

  [[nodiscard]] const Failure& failure() const { return failure_; }

 private:
  Failure failure_;
};

template <class... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return Error({Cause::kBadInput, fmt::format(format, std::forward<Args>(args)...)});
}

// What any exception means to the user. A refusal by the system, such as a full disk or too little
// memory, counts as bad input.
Cause cause_of(const std::exception& error) noexcept;
Failure failure_from(const std::exception& error);

// For callers that cannot go on without success.
inline void require(Status status) {
  if (status) throw Error(std::move(*status));
}

}  // namespace spillway
