// Marking a folder of submissions to one lesson.
#pragma once

#include "tutorials/grader/grader.hpp"

namespace spillway::course {

struct Submission {
  std::string student;
  std::filesystem::path file;  // empty if none was found
  std::string trouble = {};    // why not
};

// One for each entry that is not hidden, by name: STUDENT.cu, or a folder STUDENT that holds the
// answer at any depth. Throws Error if there is no entry at all.
std::vector<Submission> submissions_in(const std::filesystem::path& folder, const Lesson& lesson);

struct Mark {
  Submission submission;
  std::optional<Grade> grade;  // nothing if there was no file to grade

  [[nodiscard]] std::string_view result_name() const {
    return grade ? grade->result_name() : "no_file";
  }
  [[nodiscard]] std::string hint() const { return grade ? grade->hint() : submission.trouble; }
};

// Throws Error only if the tools are missing.
Mark mark(const Lesson& lesson, Submission submission, double most_seconds);

std::string csv_of(const Lesson& lesson, std::span<const Mark> marks);

}  // namespace spillway::course
