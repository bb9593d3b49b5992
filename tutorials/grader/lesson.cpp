#include "tutorials/grader/lesson.hpp"

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml_section.hpp"

namespace spillway::course {
namespace {

Rule rule_in(const TomlSection& section) {
  const auto whole = [&](const char* key) -> std::optional<int> {
    const std::optional<double> number = section.number(key, {0, 1e6});
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
  };
  const auto required = [&](const char* key) {
    const std::optional<std::string> text = section.text(key);
    if (!text) section.fail(key, "is missing");
    return *text;
  };
  const std::optional<std::size_t> measure = section.choice("measure", kMeasureNames);
  if (!measure || section.has("at_least") == section.has("at_most"))
    section.fail("measure", "is needed, with either at_least or at_most");
  return {.name = required("name"),
          .kernel = required("kernel"),
          .measure = static_cast<Measure>(*measure),
          .matching = section.text("matching").value_or(""),
          .block_size = whole("block_size").value_or(0),
          .is_minimum = section.has("at_least"),
          .limit = whole("at_least").value_or(whole("at_most").value_or(0)),
          .hint = required("hint"),
          .stands_for_race_check = section.flag("stands_for_race_check").value_or(false)};
}

Lesson lesson_in(const std::filesystem::path& folder) {
  Lesson lesson;
  lesson.number = leading_int(folder.filename().string());
  for (const EmbeddedFile& file : embedded_tutorials()) {
    const std::filesystem::path home = std::filesystem::path(file.path).parent_path();
    if (home == folder || home.filename() == "common")
      lesson.files.push_back({file.path.substr(file.path.rfind('/') + 1), file.text});
  }
  lesson.title = text_after(lines_of(lesson.text_of("README.md")).at(0), ". ");

  constexpr std::array<std::string_view, 3> kPlaces = {"cpu", "gpu", "both"};
  const toml::table table = toml::parse(lesson.text_of("lesson.toml"));
  const TomlSection top(table, folder / "lesson.toml", "", {"runs_on", "counted_calls", "rule"});
  lesson.runs_on = static_cast<RunsOn>(top.choice("runs_on", kPlaces).value_or(0));
  lesson.counted_calls = top.texts("counted_calls");
  for (const TomlSection& section :
       top.sections("rule", {"name", "kernel", "measure", "matching", "block_size", "at_least",
                             "at_most", "hint", "stands_for_race_check"}))
    lesson.rules.push_back(rule_in(section));
  return lesson;
}

}  // namespace

std::span<const Lesson> lessons() {
  static const std::vector<Lesson> all = [] {
    std::vector<Lesson> found;
    for (const EmbeddedFile& file : embedded_tutorials()) {
      if (file.path.ends_with("/lesson.toml"))
        found.push_back(lesson_in(std::filesystem::path(file.path).parent_path()));
    }
    std::ranges::sort(found, {}, &Lesson::number);
    return found;
  }();
  return all;
}

const Lesson& lesson_numbered(std::string_view number) {
  const auto count = static_cast<int>(lessons().size());
  return lessons()[parse_int(number, 1, count,
                             fmt::format("A lesson is a number from 1 to {}", count)) -
                   1];
}

std::vector<std::string> hand_out(const Lesson& lesson, const std::filesystem::path& folder,
                                  bool with_solution, bool force) {
  if (folder.empty()) throw bad_input("--copy takes a folder, such as {}.", lesson.usual_folder());
  std::vector<std::string> names;
  std::vector<EmbeddedFile> to_write;
  for (const EmbeddedFile& file : lesson.files) {
    const std::string_view name = file.path;
    if (name == "check.cu" || name == "grading.cuh" || name == "lesson.toml" ||
        (name == "solution.cu" && !with_solution))
      continue;
    std::error_code ignored;
    const bool is_there = std::filesystem::exists(folder / name, ignored);
    if (is_there && !force) {
      if (read_bytes(folder / name, 1 << 30) == file.text) continue;
      // Asking for the solution later must not cost the student's work, nor be refused for it.
      if (with_solution && name != "solution.cu") continue;
      throw bad_input(
          "'{}' is there already, and differs. Choose another folder, or replace it with --force.",
          (folder / name).string());
    }
    to_write.push_back(file);
  }
  create_folder(folder);
  for (const EmbeddedFile& file : to_write) {
    write_file(folder / file.path, file.text);
    names.emplace_back(file.path);
  }
  return names;
}

}  // namespace spillway::course
