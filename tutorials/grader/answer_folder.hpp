// A temporary folder in which a student's file lies beside the lesson's check, and nvcc builds the
// two.
#pragma once

#include <stop_token>

#include "base/process.hpp"
#include "tutorials/grader/grader.hpp"

namespace spillway::course {

class AnswerFolder {
 public:
  // The lesson's own headers are used, whatever lies beside the student's file.
  AnswerFolder(const Lesson& lesson, const Answer& answer);

  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return folder_ / name;
  }
  [[nodiscard]] std::filesystem::path source() const { return folder_ / "graded.cu"; }
  [[nodiscard]] std::filesystem::path program() const { return folder_ / "graded"; }
  // The functions whose calls the linker hands to the check: main(), and those that it counts.
  [[nodiscard]] std::vector<std::string> wrapped_functions() const;

  // Without `link` it compiles only the device code, and makes no program(). Returns the compiler's
  // complaints, or nothing if it succeeded.
  [[nodiscard]] std::optional<std::string> compile(bool link, const Limits& limits,
                                                   const std::stop_token& stop);
  // The device code for kGradedArch, after compile() has succeeded.
  [[nodiscard]] gpu::Program device_code() const;

 private:
  const Lesson& lesson_;
  TemporaryFolder folder_;
  std::string log_;
};

}  // namespace spillway::course
