// Live editing: the folder that is watched, and what became of the last save.
#include <fmt/ranges.h>

#include <array>

#include "app/panels/lab/lab.hpp"
#include "app/panels/lab/source_lines.hpp"

namespace spillway::app {
namespace {

void show_excerpt(const Settings& settings, const vgpu::SourceLine& place) {
  const std::vector<std::string_view> lines = kernel_lines(settings, place.file);
  const CodeFont font;
  for (int line = std::max(place.line - 2, 1); line <= place.line + 1 && line <= std::ssize(lines);
       ++line) {
    text(line == place.line ? kPlainColour : kQuietColour,
         fmt::format("{} {:>4}  {}", line == place.line ? '>' : ' ', line, lines[line - 1]));
  }
}

void show_compile_errors(const std::vector<gpu::CompileError>& errors, const Settings& settings) {
  for (const gpu::CompileError& error : errors) {
    wrapped(kAlarmColour,
            fmt::format("{}, line {}: {}", short_name(error.file), error.line, error.message));
    show_excerpt(settings, {error.file, error.line});
  }
}

void show_findings(const std::vector<vgpu::Finding>& findings, const Settings& settings) {
  for (const vgpu::Finding& finding : findings) {
    ImGui::Separator();
    text(kAlarmColour,
         fmt::format("{}, line {}: {}", short_name(finding.place.file), finding.place.line,
                     vgpu::kFindingNames.at(static_cast<std::size_t>(finding.kind))));
    wrapped(kPlainColour, finding.message);
    show_excerpt(settings, finding.place);
    if (finding.other.line == 0 || finding.other == finding.place) continue;
    text(kQuietColour, fmt::format("The other place is {}, line {}:",
                                   short_name(finding.other.file), finding.other.line));
    show_excerpt(settings, finding.other);
  }
}

void show_checks(const std::vector<Check>& checks) {
  constexpr std::array<TableColumn, 3> kColumns = {
      {{"One step against the reference", 16}, {"Error", 6}, {"Limit", 0}}};
  if (checks.empty() || !begin_table("checks", kColumns)) return;
  for (const Check& check : checks) {
    cell(kPlainColour, check.name);
    cell(check.passed() ? colour_of(Origin::kMeasured) : kAlarmColour,
         fmt::format("{:.2g}", check.error));
    cell(kQuietColour, fmt::format("{:g}", check.tolerance));
  }
  ImGui::EndTable();
}

void show_trial(Widgets& ui, const Trial& trial, const Settings& settings) {
  text(trial.failure ? kAlarmColour : colour_of(Origin::kMeasured), headline_of(trial.verdict));
  ImGui::BeginChild("trial");
  if (trial.failure && !trial.failure->findings.empty()) {
    show_findings(trial.failure->findings, settings);
    ui.note_fact("finding", short_name(trial.failure->findings.front().place));
  } else if (trial.failure) {
    const std::vector<gpu::CompileError> errors = gpu::errors_in(trial.failure->message);
    if (errors.empty()) wrapped(kPlainColour, trial.failure->message);
    show_compile_errors(errors, settings);
  }
  show_checks(trial.checks);
  ImGui::EndChild();
}

std::string what_is_running(const Session& session) {
  const std::shared_ptr<const KernelFiles>& edited = session.plan().asked.kernels;
  if (!edited) return "the built-in kernels";
  const std::vector<std::string> names = edited_names(*edited);
  if (names.empty()) return "the kernels in your folder";
  return fmt::format("your edit of {}", fmt::join(names, ", "));
}

class EditTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    const Session& session = desk.session;
    if (!desk.watch) {
      offer_folder(desk);
      return;
    }
    wrapped(kQuietColour,
            fmt::format("Save a file in {} with any editor. {}",
                        std::filesystem::absolute(desk.watch->folder()).string(),
                        session.on_gpu()
                            ? "It is compiled, tried on a copy of the water in a child process, "
                              "checked against the reference, and only then swapped in."
                            : "It is compiled, and the virtual GPU runs it on a small copy of "
                              "the water. That finds races, stray indices and wrong results."));
    wrapped(kQuietColour,
            "To begin: in pair.cuh, delete the line 'divergence += pair.weight * v_dot_r;', and "
            "see what the trial says.");
    ImGui::Separator();
    const gpu::KernelReport& kernel = session.force_kernel().report;
    text(fmt::format("{} {}.", session.runs_kernels() ? "Running" : "The virtual GPU runs",
                     what_is_running(session)));
    ImGui::SameLine();
    text(colour_of(Origin::kCompiler),
         fmt::format("{} has {} registers and spills {} bytes.", kernel.name, kernel.registers,
                     kernel.spill_store_bytes));
    desk.ui.note_fact("running", what_is_running(session));

    if (session.compiling()) {
      text(kQuietColour, session.trying() ? "The edit is having its trial..." : "Compiling...");
    } else if (const auto& trial = session.trial()) {
      show_trial(desk.ui, *trial, {.kernels = session.tried()});
    }
  }

 private:
  void offer_folder(Desk& desk) {
    wrapped(kQuietColour,
            "Name a folder for the kernels' files. If it is new, it is filled with the built-in "
            "ones. Then "
            "edit them with any editor: each save takes effect here. --kernels DIR does the same "
            "from the start.");
    const bool entered =
        desk.ui.narrow(24).field("Folder", "Relative to where Spillway was started.", folder_);
    ImGui::SameLine();
    if (desk.ui.button("Watch it", "No file that is already there is changed.") || entered) {
      desk.session.attempt([&] { desk.watch.emplace(folder_, false); });
    }
  }

  std::string folder_ = "my-kernels";
};

}  // namespace

std::unique_ptr<Tab> edit_tab() { return std::make_unique<EditTab>(); }

}  // namespace spillway::app
