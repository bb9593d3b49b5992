// The lessons in tutorials/, which are embedded in the program. A lesson's folder holds:
//   README.md                 the text, which the window's panel shows too
//   starter.cu, solution.cu   the exercise
//   check.cu, lesson.toml     how it is graded: by running it, and by rules on its compiled code
//   anything else             headers, programs and figures that the student gets with the starter
#pragma once

#include <filesystem>
#include <span>

#include "base/embedded.hpp"
#include "tutorials/grader/rule.hpp"

namespace spillway::course {

// Where check.cu runs the student's code.
enum class RunsOn : std::uint8_t { kCpu, kGpu, kBoth };

struct Lesson {
  int number = 0;
  std::string title;
  RunsOn runs_on = RunsOn::kCpu;
  std::vector<Rule> rules;
  std::vector<std::string> counted_calls;  // the linker hands these to check.cu
  std::vector<EmbeddedFile> files;         // by bare name, with those of tutorials/common/

  [[nodiscard]] std::string_view text_of(std::string_view file) const {
    return embedded_text(files, file);
  }
  // Where the text has the student work: "lesson3".
  [[nodiscard]] std::string usual_folder() const { return "lesson" + std::to_string(number); }
};

std::span<const Lesson> lessons();

// Throws Error.
const Lesson& lesson_numbered(std::string_view number);

// Copies what a student gets, and returns the names. Throws Error, before it has written anything,
// if that would replace a file that has been changed, unless `force` allows it.
std::vector<std::string> hand_out(const Lesson& lesson, const std::filesystem::path& folder,
                                  bool with_solution, bool force);

}  // namespace spillway::course
