#include "tutorials/grader/marking.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "device/runtime/device.hpp"

namespace spillway::course {
namespace {

namespace fs = std::filesystem;

// Archives made on a Mac bring a shadow of each file.
bool is_hidden(const fs::path& path) {
  return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

bool is_cuda_file(const fs::directory_entry& entry) {
  std::error_code ignored;
  return lowered(entry.path().extension()) == ".cu" && entry.is_regular_file(ignored);
}

bool is_as_handed_out(const fs::path& file, const Lesson& lesson) {
  const auto original =
      std::ranges::find(lesson.files, file.filename().string(), &EmbeddedFile::path);
  try {
    return original != lesson.files.end() &&
           lines_of(trimmed(read_answer(file).text)) == lines_of(trimmed(original->text));
  } catch (const Error&) {
    return false;  // marking it will say why it cannot be read
  }
}

// The course has a student fetch the worked solution into the same folder. So the student's own
// work comes first, and even an untouched starter comes before an untouched solution.
void keep_likeliest_answers(const fs::path& folder, const Lesson& lesson,
                            std::vector<fs::path>& files) {
  const auto rank = [&](const fs::path& file) {
    return std::pair(is_as_handed_out(folder / file, lesson), file.filename() == "solution.cu");
  };
  if (files.empty()) return;
  const auto best = rank(std::ranges::min(files, {}, rank));
  std::erase_if(files, [&](const fs::path& file) { return rank(file) != best; });
}

// A student's folder may hold several lessons, each with the programs that were handed out.
Submission submission_in(const fs::path& folder, const Lesson& lesson) {
  const auto is_other_lesson = [&](const fs::path& path) {
    return std::ranges::any_of(lessons(), [&](const Lesson& other) {
      return other.number != lesson.number && lowered(path.filename()) == other.usual_folder();
    });
  };
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    const fs::path& path = at->path();
    const std::string name = path.filename();
    if (is_hidden(path) || is_other_lesson(path)) {
      at.disable_recursion_pending();
    } else if (is_cuda_file(*at) &&
               (name == "starter.cu" || name == "solution.cu" ||
                std::ranges::count(lesson.files, name, &EmbeddedFile::path) == 0)) {
      found.push_back(path.lexically_relative(folder));
    }
  }
  keep_likeliest_answers(folder, lesson, found);
  std::ranges::sort(found);
  const std::string student = folder.filename();
  if (error) return {student, {}, fmt::format("The folder cannot be read: {}.", error.message())};
  if (found.size() == 1) return {student, folder / found.front()};
  if (found.empty()) return {student, {}, "The folder holds no .cu file for this lesson."};
  const std::vector<std::string> names(found.begin(), found.end());
  return {student, {}, fmt::format("Which is the answer: {}?", fmt::join(names, " or "))};
}

std::string cell_of(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return csv_text(without_formulas(text));
}

}  // namespace

std::vector<Submission> submissions_in(const fs::path& folder, const Lesson& lesson) {
  std::vector<Submission> submissions;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code ignored;
    if (is_hidden(entry)) continue;
    if (entry.is_directory(ignored)) {
      submissions.push_back(submission_in(entry, lesson));
    } else if (is_cuda_file(entry)) {
      submissions.push_back({entry.path().stem(), entry});
    } else {
      submissions.push_back(
          {entry.path().filename(), {}, "It is neither a .cu file nor a folder."});
    }
  }
  if (error) throw bad_input("Cannot read the folder '{}': {}.", folder.string(), error.message());
  if (submissions.empty())
    throw bad_input("The folder '{}' holds no submissions.", folder.string());
  std::ranges::sort(submissions, {},
                    [](const Submission& s) { return std::tie(s.student, s.file); });
  return submissions;
}

Mark mark(const Lesson& lesson, Submission submission, double most_seconds) {
  Answer answer;
  try {
    if (!submission.file.empty()) answer = read_answer(submission.file);
  } catch (const Error& error) {
    submission.trouble = error.what();
  }
  if (!submission.trouble.empty()) return {submission, {}};
  return {submission, grade(lesson, answer, most_seconds)};
}

std::string csv_of(const Lesson& lesson, std::span<const Mark> marks) {
  const std::optional<gpu::Device>& device = gpu::find_device().device;
  std::string csv =
      "student,lesson,result,checks_passed,checks_made,failed_checks,hint,file,gpu,ran_on\n";
  for (const Mark& mark : marks) {
    const Grade grade = mark.grade.value_or(Grade{});
    const std::vector<Finding>& findings = grade.findings;
    std::vector<std::string> failed;
    for (const Finding& finding : findings) {
      if (!finding.passed()) failed.push_back(finding.name);
    }
    csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", cell_of(mark.submission.student),
                       lesson.number, mark.result_name(), findings.size() - failed.size(),
                       findings.size(), cell_of(fmt::format("{}", fmt::join(failed, "; "))),
                       cell_of(mark.hint()), cell_of(mark.submission.file.string()),
                       cell_of(device ? device->card.name : ""),
                       cell_of(fmt::format("{}", fmt::join(grade.place_names(), " "))));
  }
  return csv;
}

}  // namespace spillway::course
