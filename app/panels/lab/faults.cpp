// The error gallery. Each fault is provoked in a child process, so none can touch the water.
#include <array>

#include "app/panels/lab/lab.hpp"
#include "app/session/background.hpp"
#include "app/session/children.hpp"

namespace spillway::app {
namespace {

void show_run(const gpu::FaultRun& run, bool on_gpu) {
  const std::array<TableColumn, 2> columns = {
      {{"What was done", 0},
       {on_gpu ? "What came back, just now" : "What the virtual GPU answered, just now", 0}}};
  const Origin device = on_gpu ? Origin::kMeasured : Origin::kCounted;
  if (!begin_table("calls", columns)) return;
  for (const gpu::FaultRun::Step& step : run.steps) {
    const CodeFont font;
    ImGui::TableNextColumn();
    wrapped(kPlainColour, step.call);
    ImGui::TableNextColumn();
    const bool went_wrong =
        step.result.starts_with("cudaError") || step.result.starts_with("0 ones");
    const Origin origin = step.call.starts_with("compile") ? Origin::kCompiler : device;
    wrapped(
        went_wrong ? kAlarmColour : colour_of(step.call == "why" ? Origin::kCalculated : origin),
        step.result);
  }
  ImGui::EndTable();
  if (!run.provoked)
    text(kAlarmColour, "On this GPU, the calls did not go as the explanation says.");
}

class FaultsTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    ImGui::Separator();
    ImGui::BeginChild("list", {em(15), 0});
    ImGui::PushStyleVarY(ImGuiStyleVar_SelectableTextAlign, 0.5F);
    for (const gpu::Fault& fault : gpu::known_faults()) {
      if (ImGui::Selectable(fault.title, &fault == fault_, 0, {0, em(1.5F)})) provoke(fault, desk);
      desk.ui.note_control(std::string(fault.name));
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    beside();
    ImGui::BeginChild("story");
    if (fault_ == nullptr) {
      wrapped(kQuietColour,
              "Click one. The mistake is really made, in a second copy of this program, and the "
              "water goes on.");
    } else {
      show(desk, *fault_);
    }
    ImGui::EndChild();
  }

 private:
  void provoke(const gpu::Fault& fault, const Desk& desk) {
    fault_ = &fault;
    run_.clear();
    if (fault.ruins_the_process && desk.fault_stops_drawing) {
      why_not_provoked_ = fmt::format(
          "Not provoked, since this card draws the window. {} Start Spillway with --software-gl to "
          "provoke it here.",
          gpu::kGraphicsWarning);
    } else {
      run_.start([&fault, backend = desk.session.on_gpu() ? Backend::kGpu : Backend::kVirtual,
                  arch = desk.session.card().arch_name()](const std::stop_token& stop) {
        return provoke_in_child(fault, stop, backend, arch);
      });
    }
  }

  void show(Desk& desk, const gpu::Fault& fault) {
    desk.ui.note_fact("fault", std::string(fault.name));
    if (run_.running()) {
      text(kQuietColour, "Provoking it...");
      return;
    }
    if (const auto& run = run_.value()) {
      show_run(*run, desk.session.on_gpu());
      desk.ui.note_fact("provoked", std::string(run->provoked ? fault.name : ""));
    } else {
      wrapped(run_.failure() ? kAlarmColour : colour_of(Origin::kCompiler),
              run_.failure().value_or(Failure{.message = why_not_provoked_}).message);
      desk.ui.note_fact("excuse", why_not_provoked_);
    }
    ImGui::Spacing();
    wrapped(kPlainColour, fault.explanation);
    ImGui::Spacing();
    wrapped(kPlainColour, fmt::format("What to do: {}", fault.remedy));
    ImGui::Spacing();
    copyable(desk, "Copy command",
             fmt::format("spillway fault {}{}", fault.name,
                         desk.session.on_gpu() ? "" : " --backend virtual"));
  }

  const gpu::Fault* fault_ = nullptr;
  Background<gpu::FaultRun> run_;
  std::string why_not_provoked_;
};

}  // namespace

std::unique_ptr<Tab> faults_tab() { return std::make_unique<FaultsTab>(); }

}  // namespace spillway::app
