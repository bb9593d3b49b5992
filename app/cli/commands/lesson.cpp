// `spillway lesson`: lists the course, opens a lesson, hands out its files, or grades answers.
#include <fmt/ranges.h>

#include <utility>

#include "app/cli/commands/commands.hpp"
#include "app/cli/commands/show.hpp"
#include "app/panels/lesson.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "device/runtime/device.hpp"
#include "tutorials/grader/marking.hpp"

namespace spillway::app {
namespace {

struct LessonOptions {
  std::optional<std::string> number;
  bool check = false;
  std::optional<std::string> file;  // the answer to check
  std::optional<std::string> copy;
  std::optional<std::string> mark;
  bool solution = false;
  std::optional<std::string> csv;
  std::optional<std::string> plot;
  double time_limit = kSecondsForAnswer;
  bool force = false;

  // These are for opening the lesson in the window.
  int step = 1;
  BackendOptions backend;
  std::string arch;
  WindowOptions window;
};

void add_lesson_flags(CLI::App& app, LessonOptions& options) {
  auto* number = app.add_option("number", options.number, "Which [list them]")->type_name("");
  const auto take_file = [&options](const std::vector<std::string>& files) {
    options.check = true;
    if (!files.empty() && !files.back().empty()) options.file = files.back();
  };
  auto* check = app.add_option_function<std::vector<std::string>>(
                       "--check", take_file, "Grade this file [the built-in starter]")
                    ->type_name("[FILE]")
                    ->expected(0, 1)
                    ->allow_extra_args(false)
                    ->default_str("");
  auto* copy =
      app.add_option("--copy", options.copy, "Hand out the starter and the lesson's other files")
          ->type_name("DIR")
          ->excludes(check);
  auto* mark = app.add_option("--mark", options.mark, "Grade every submission in this folder")
                   ->type_name("DIR")
                   ->excludes(check, copy);
  app.add_flag("--solution", options.solution, "Check, or hand out, the worked solution")
      ->excludes(mark);
  app.add_option("--csv", options.csv, "Where the marks go [marks.csv]")
      ->type_name("F.csv")
      ->needs(mark);
  app.add_option("--plot", options.plot, "Draw the checked results, in lesson 2")
      ->type_name("F.svg")
      ->needs(check);
  add_number<double>(app, "--time-limit", options.time_limit, "S",
                     "Seconds that a checked program may run", 0.01, 1e6)
      ->capture_default_str();
  app.add_flag("--force", options.force, "Replace files that are there");
  add_number<int>(app, "--step", options.step, "N",
                  "Open the window at this step of the lesson [1]")
      ->needs(number)
      ->excludes(check, copy, mark);
  add_backend_flag(app, options.backend);
  add_arch_flag(app, options.arch);
  add_window_flags(app, options.window);
  add_graphics_flags(app, options.window.graphics, kLessonWindowSize);
}

void list_lessons(Report& report) {
  constexpr std::array kPlaces = {"the CPU", "a GPU", "the CPU and a GPU"};
  report.say("{:<32}Its check runs on", "Lesson");
  report["lessons"] = Json::array();
  for (const course::Lesson& lesson : course::lessons()) {
    report.say("{:>2}  {:<28}{}", lesson.number, lesson.title,
               kPlaces.at(static_cast<std::size_t>(lesson.runs_on)));
    report["lessons"].push_back({{"number", lesson.number},
                                 {"title", lesson.title},
                                 {"needs_gpu", lesson.runs_on != course::RunsOn::kCpu}});
  }
  report.say("\nYou need no card: the virtual GPU grades every lesson in full.");
  report.say(
      "'spillway lesson 1' opens the first. 'spillway lesson 1 --copy lesson1' hands out its "
      "files.");
}

void copy_lesson(const course::Lesson& lesson, const LessonOptions& options, Report& report) {
  const std::filesystem::path folder = options.copy.value_or("");
  const std::vector<std::string> names =
      course::hand_out(lesson, folder, options.solution, options.force);
  report["folder"] = folder;
  report["files"] = names;
  const std::vector<std::string> check = {
      "spillway", "lesson", std::to_string(lesson.number), "--check",
      folder / (options.solution ? "solution.cu" : "starter.cu")};
  report.say("Lesson {} is in {}; its text is README.md. To check the exercise:\n  {}",
             lesson.number, folder.string(), shell_line(check));
}

void require_new(const std::filesystem::path& file, const LessonOptions& options) {
  std::error_code ignored;
  if (!options.force && std::filesystem::is_regular_file(file, ignored))
    throw bad_input("'{}' is there already. Name another file, or replace it with --force.",
                    file.string());
  require_writable(file);
}

Json json_of_grade(const course::Grade& grade) {
  Json checks = Json::array();
  std::vector<vgpu::Finding> bugs;
  for (const course::Finding& finding : grade.findings) {
    Json& row = checks.emplace_back(json_of(finding.check()));
    row["value"] = finding.value;
    row[finding.is_minimum ? "at_least" : "at_most"] = finding.limit;
    row["hint"] = finding.passed() ? Json() : Json(finding.hint);
    row["ran_on"] = course::name_of(finding.ran_on);
    if (finding.bug) bugs.push_back(*finding.bug);
  }
  return {
      {"passed", grade.result == course::Result::kPassed},
      {"result", grade.result_name()},
      {"hint", grade.hint().empty() ? Json() : Json(grade.hint())},
      {"checks", checks},
      {"not_run", grade.not_run},
      {"ran_on", grade.place_names()},
      {"findings", json_of(std::span<const vgpu::Finding>(bugs))},
      {"why_not_virtual", grade.why_not_virtual.empty() ? Json() : Json(grade.why_not_virtual)}};
}

course::Answer answer_from(const course::Lesson& lesson, const LessonOptions& options,
                           Report& report) {
  if (options.file && options.solution)
    throw bad_input("Check either '{}' or --solution.", *options.file);
  if (options.file) return course::read_answer(*options.file);
  if (!options.solution)
    report.note(
        "No file is named, so this checks the built-in starter. For yours: --check starter.cu");
  const std::string name = options.solution ? "solution.cu" : "starter.cu";
  return {name, std::string(lesson.text_of(name))};
}

void say_hint(const std::string& hint, Report& report) {
  constexpr std::size_t kWidth = 80;
  for (std::string_view rest = hint; !rest.empty();) {
    const std::size_t cut =
        rest.size() <= kWidth ? kWidth : std::min(rest.rfind(' ', kWidth), kWidth);
    report.say("{:8}{}", "", rest.substr(0, cut));
    rest = trimmed(rest.substr(std::min(cut, rest.size())));
  }
}

void say_grade(const course::Grade& grade, Report& report) {
  std::optional<course::Place> place;
  for (const course::Finding& finding : grade.findings) {
    if (std::exchange(place, finding.ran_on) != finding.ran_on)
      report.say("{}", heading_of(finding.ran_on));
    report.say("{:<8}{}", finding.passed() ? "ok" : "FAILED", line_of(finding));
    if (!finding.passed()) say_hint(advice_of(finding), report);
  }
  for (const std::string& name : grade.not_run) report.say("not run {}", name);
  if (const std::string note = note_on(grade); !note.empty()) report.note(note);
}

void plot_grade(const course::Grade& grade, const course::Answer& answer, const std::string& file,
                Report& report) {
  if (grade.plots.empty()) {
    report.note("Nothing is plotted: that takes lesson 2, and a run that gives a result.");
    return;
  }
  const auto& device = gpu::find_device().device;
  const bool ran_on_card =
      std::ranges::count(grade.findings, course::Place::kCard, &course::Finding::ran_on) > 0;
  const std::string origin =
      ran_on_card && device ? "measured on an " + device->card.name : "run on the virtual GPU";
  write_file(file, svg_of(grade.plots, fmt::format("Lines: {}, {}. Dots: the exact solution.",
                                                   answer.name, origin)));
}

void check_lesson(const course::Lesson& lesson, const LessonOptions& options, Report& report) {
  report["passed"] = false;
  const course::Answer answer = answer_from(lesson, options, report);
  if (options.plot) require_new(*options.plot, options);
  const course::Grade grade = course::grade(lesson, answer, options.time_limit);
  const Json json = json_of_grade(grade);
  for (const auto& [key, value] : json.items()) report[key.c_str()] = value;

  say_grade(grade, report);
  if (options.plot) plot_grade(grade, answer, *options.plot, report);
  require(grade.failure());
  report.say("Passed.");
}

void mark_lesson(const course::Lesson& lesson, const LessonOptions& options, Report& report) {
  const std::string csv = options.csv.value_or("marks.csv");
  std::vector<course::Submission> submissions =
      course::submissions_in(options.mark.value_or(""), lesson);
  require_new(csv, options);
  std::vector<course::Mark> marks;
  report["marks"] = Json::array();
  report["csv"] = csv;
  std::size_t width = 22;
  for (const course::Submission& submission : submissions)
    width = std::max(width, submission.student.size());
  for (const course::Submission& submission : submissions) {
    std::error_code ignored;
    if (std::filesystem::equivalent(
            std::filesystem::path(options.mark.value_or("")) / submission.student, csv, ignored))
      continue;
    const course::Mark& mark =
        marks.emplace_back(course::mark(lesson, submission, options.time_limit));
    write_file(csv, course::csv_of(
                        lesson, marks));  // after each, so that an interruption loses one at most
    report.say("{:<{}}  {}", submission.student, width, mark.result_name());
    Json row = {{"student", submission.student},
                {"passed", false},
                {"result", mark.result_name()},
                {"hint", mark.hint()},
                {"file", submission.file}};
    if (mark.grade) row.update(json_of_grade(*mark.grade));
    report["marks"].push_back(row);
  }
  report.say("The marks are in {}.", csv);
  const auto open = std::ranges::count(marks, "not_run", &course::Mark::result_name);
  if (open > 0) {
    throw Error(
        {Cause::kNoGpu,
         fmt::format("{} of them could not be checked without a card. The hints say why.", open)});
  }
}

void open_lesson(const course::Lesson& lesson, const LessonOptions& options, Report& report) {
  const std::vector<course::Step> steps = course::steps_of(lesson.text_of("README.md"));
  const int step = options.step;
  if (step < 1 || step > std::ssize(steps))
    throw bad_input("Lesson {} has steps 1 to {}, and no step {}.", lesson.number, steps.size(),
                    step);

  // The step's first settings, or else the last ones before it.
  std::string flags;
  for (int k = 0; k < step; ++k) {
    for (const course::Block& block : steps[k].blocks) {
      if (block.kind != course::Block::Kind::kWindow) continue;
      flags = block.text;
      if (k + 1 == step) break;
    }
  }
  ShowOptions opened = show_options_of(flags);
  opened.simulation.backend = options.backend;
  opened.arch = options.arch;
  opened.window = options.window;
  opened.lesson = &lesson;
  opened.lesson_step = step;
  report.note(
      fmt::format("The text is also the README.md that 'spillway lesson {} --copy {}' hands out.",
                  lesson.number, lesson.usual_folder()));
  show(opened, report);
}

void run_lesson(const LessonOptions& options, Report& report) {
  const bool has_task = options.check || options.copy || options.mark;
  if (!options.number && (has_task || options.solution))
    throw bad_input("Name the lesson first, as in: spillway lesson 3 --check starter.cu");
  if (!options.number) {
    list_lessons(report);
    return;
  }
  const course::Lesson& lesson = course::lesson_numbered(*options.number);
  report["lesson"] = lesson.number;
  if (options.solution && !has_task)
    throw bad_input("--solution goes with --check, or with --copy DIR.");
  if (has_task && options.backend.name)
    throw bad_input(
        "--backend is for the window. To check as if there were no GPU, set CUDA_VISIBLE_DEVICES "
        "to nothing.");
  auto* task = open_lesson;
  if (options.copy) task = copy_lesson;
  if (options.check) task = check_lesson;
  if (options.mark) task = mark_lesson;
  task(lesson, options, report);
}

}  // namespace

Command lesson_command() {
  return make_command<LessonOptions>({
      .name = "lesson",
      .summary = "List, open, hand out or grade a lesson",
      .examples = {"lesson 3", "lesson 3 --copy lesson3", "lesson 3 --check lesson3/starter.cu",
                   "lesson 3 --mark submissions --csv marks.csv"},
      .add_flags = add_lesson_flags,
      .run = run_lesson,
  });
}

}  // namespace spillway::app
