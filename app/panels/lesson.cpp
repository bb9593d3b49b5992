#include "app/panels/lesson.hpp"

#include <cmath>
#include <utility>

namespace spillway::app {
namespace {

void set_up(Desk& desk, const std::string& flags, FlagReader read_flags) {
  Session& session = desk.session;
  session.attempt([&] {
    const WindowSetUp asked = read_flags(flags, session.backend());
    desk.look = asked.look;
    desk.look.surface = desk.look.surface && desk.can_show(0);
    desk.asked_tab = asked.tab;
    desk.lab_is_open = desk.asked_tab.has_value();
    session.paused = false;
    session.open_with(asked.make_scene, asked.settings);
  });
}

}  // namespace

std::string line_of(const course::Finding& finding) {
  if (finding.bug) return finding.name;
  const auto shown = [](double x) {
    return x == std::floor(x) ? fmt::format("{:.0f}", x) : fmt::format("{:.2g}", x);
  };
  return fmt::format("{}: {} (at {} {})", finding.name, shown(finding.value),
                     finding.is_minimum ? "least" : "most", shown(finding.limit));
}

const std::string& advice_of(const course::Finding& finding) {
  return finding.bug ? finding.bug->message : finding.hint;
}

std::string heading_of(course::Place place) {
  constexpr std::array kHeadings = {
      "In the compiled code:", "On the CPU:", "On the virtual GPU:", "On the card:"};
  return kHeadings.at(static_cast<std::size_t>(place));
}

std::string note_on(const course::Grade& grade) {
  if (grade.why_not_virtual.empty() || grade.result == course::Result::kNotRun ||
      !grade.trouble.empty())
    return "";
  return "The virtual GPU did not check this answer. " + grade.why_not_virtual;
}

LessonPanel::LessonPanel(const course::Lesson& lesson, int step, FlagReader read_flags)
    : lesson_(lesson),
      steps_(course::steps_of(lesson.text_of("README.md"))),
      step_(step),
      read_flags_(read_flags),
      // The text has the student change into the lesson's folder.
      file_(std::filesystem::current_path().filename() == lesson.usual_folder()
                ? "starter.cu"
                : lesson.usual_folder() + "/starter.cu") {}

void LessonPanel::draw(Desk& desk) {
  text(fmt::format("{}. {}", lesson_.number, lesson_.title));
  for (std::size_t k = 0; k < steps_.size(); ++k) {
    if (k > 0) ImGui::SameLine(0, em(0.2F));
    if (desk.ui.toggle(steps_[k].title.c_str(), "Turn to this step of the lesson.", k == step_))
      step_ = k;
  }
  ImGui::SameLine(0, em(0.8F));
  if (desk.ui.toggle("Wide", "More room for tables and code.", is_wide_)) is_wide_ = !is_wide_;
  ImGui::Separator();

  ImGui::BeginChild(step().title.c_str());
  int set_ups = 0;
  for (const course::Block& block : step().blocks) {
    ImGui::PushID(&block);
    if (block.kind != course::Block::Kind::kWindow) {
      draw_block(block);
    } else {
      if (desk.ui.button("Set the window up",
                         ("As if started with: spillway " + block.text).c_str()))
        set_up(desk, block.text, read_flags_);
      desk.ui.note_control(fmt::format("Set-up {}", ++set_ups));
    }
    ImGui::Spacing();
    ImGui::PopID();
  }
  if (step().title == "Exercise") draw_exercise(desk);
  if (step_ + 1 < steps_.size() &&
      desk.ui.button("Next: " + steps_[step_ + 1].title, "Turn to the next step."))
    ++step_;
  ImGui::EndChild();
}

void LessonPanel::draw_exercise(Desk& desk) {
  ImGui::Separator();
  desk.ui.narrow(20).field(
      "Your file", "The file to check, from the folder in which Spillway was started.", file_);
  if (desk.ui.button("Hand out the files",
                     "Copies the starter and the lesson's programs into that file's folder. It "
                     "never replaces your work.")) {
    const std::filesystem::path folder =
        std::filesystem::absolute(file_.empty() ? "." : file_).parent_path();
    try {
      course::hand_out(lesson_, folder, false, false);
      message_ = fmt::format("They are in {}. Edit starter.cu with any editor.", folder.string());
    } catch (const Error& error) {
      message_ = error.what();
    }
  }
  ImGui::SameLine();
  if (desk.ui.button("Check",
                     "Compiles the file and grades it, as 'spillway lesson N --check FILE' does.",
                     !grade_.running())) {
    message_.clear();
    grade_.start([&lesson = lesson_, file = file_](const std::stop_token& stop) {
      return course::grade(lesson, course::read_answer(file), kSecondsForAnswer, stop);
    });
  }
  if (!message_.empty()) wrapped(kQuietColour, message_);
  draw_grade();
  ImGui::Separator();
}

void LessonPanel::draw_grade() {
  if (grade_.running()) text(kQuietColour, "Compiling and checking...");
  if (const Status& failure = grade_.failure()) wrapped(kAlarmColour, failure->message);
  const std::optional<course::Grade>& grade = grade_.value();
  if (!grade) return;
  const ImVec4 good = colour_of(Origin::kMeasured);
  std::optional<course::Place> place;
  for (const course::Finding& finding : grade->findings) {
    if (std::exchange(place, finding.ran_on) != finding.ran_on)
      text(kQuietColour, heading_of(finding.ran_on));
    wrapped(finding.passed() ? good : kAlarmColour,
            (finding.passed() ? "ok, " : "FAILED, ") + line_of(finding));
    if (!finding.passed()) draw_block({.text = advice_of(finding)});
  }
  for (const std::string& name : grade->not_run) wrapped(kQuietColour, "Not run: " + name);
  if (const std::string note = note_on(*grade); !note.empty()) wrapped(kQuietColour, note);
  const Status failure = grade->failure();
  wrapped(failure ? kAlarmColour : good, failure ? failure->message : "Passed.");
}

}  // namespace spillway::app
