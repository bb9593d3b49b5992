// One step against the double-precision reference, on demand.
#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

void list_checks(const LiveValidation::Result& result) {
  const bool passed = all_passed(result.checks);
  const bool is_virtual = result.backend == Backend::kVirtual;
  const ImVec4 good = colour_of(is_virtual ? Origin::kCounted : Origin::kMeasured);
  std::string where = fmt::format(": step {},", grouped(result.step));
  if (is_virtual) where = result.size.is_coarser() ? " on a copy with" : " on the virtual GPU:";
  text(passed ? good : kAlarmColour,
       fmt::format("{}{} {} particles", passed ? "Passed" : "FAILED", where,
                   grouped(static_cast<std::int64_t>(result.particles_checked))),
       is_virtual ? "The virtual GPU ran the real kernels. For a large scene it takes a copy with "
                    "fewer particles, and the rest are drawn grey."
                  : "Past two million particles, a random sample is checked, and the rest are "
                    "drawn grey.");
  if (!ImGui::BeginTable("checks", 3, ImGuiTableFlags_SizingStretchProp)) return;
  const auto row = [](const std::string& name, const ImVec4& colour, const std::string& error,
                      const std::string& tolerance) {
    ImGui::TableNextColumn();
    text(name, "What the step computed or changed, in this solver and in the reference.");
    ImGui::TableNextColumn();
    text(colour, error,
         "The relative L2 error: the size of the differences over the size of the right answer. "
         "float32's rounding alone gives about 1e-6.");
    ImGui::TableNextColumn();
    text(kQuietColour, tolerance, "The largest error that passes.");
  };
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  row("Check", {1, 1, 1, 1}, "Error", "Limit");
  for (const Check& check : result.checks) {
    row(check.name, check.passed() ? good : kAlarmColour,
        check.error == 0 ? "0" : fmt::format("{:.1e}", check.error),
        check.tolerance == 0 ? "0" : fmt::format("{:.0e}", check.tolerance));
  }
  ImGui::EndTable();
}

void draw_validation_panel(Desk& desk) {
  Session& session = desk.session;
  LiveValidation& validation = desk.validation;
  if (desk.ui.button("Check one step",
                     "Takes one step with the kernels and one in the reference, from the same "
                     "state, compares them, and pauses the water. Key: V",
                     !validation.running() && !session.stoppage())) {
    validation.start(session);
  }
  if (!session.runs_kernels()) {
    ImGui::SameLine();
    if (desk.ui.button("CPU", "The same check for the CPU's solver, which moves the water.",
                       !validation.running() && !session.stoppage()))
      validation.start_on_own_backend(session);
  }
  if (validation.running()) desk.draw_errors = true;
  if (validation.is_current(session)) {
    ImGui::SameLine();
    desk.ui.checkbox(
        "Draw the error",
        "Colour each particle by its acceleration's error, until the water moves again.",
        desk.draw_errors);
  }

  if (validation.running()) {
    text(kQuietColour, "The reference is working...");
  } else if (const auto& result = validation.result()) {
    list_checks(*result);
  } else {
    wrapped(kQuietColour,
            fmt::format(
                "Are the kernels right? Compare one of their steps{} with a plain double-precision "
                "solver that shares none of their arithmetic, and see the error on each particle.",
                session.on_gpu() ? "" : ", on the virtual GPU,"));
  }
}

std::optional<Place> place_validation_panel(const Desk& /*desk*/, Arrangement arrangement) {
  if (arrangement != Arrangement::kNormal) return std::nullopt;
  return Place{Area::kRight, 246};
}

}  // namespace

Panel validation_panel() { return {"Validation", place_validation_panel, draw_validation_panel}; }

}  // namespace spillway::app
