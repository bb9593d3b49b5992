// `spillway inspect`, for a file or a pasted log.
#include <array>

#include "app/panels/lab/lab.hpp"
#include "app/session/background.hpp"
#include "base/text.hpp"
#include "device/compile/nvcc_flags.hpp"
#include "device/inspect/inspection.hpp"

namespace spillway::app {
namespace {

using Inspections = std::vector<gpu::Inspection>;

void show_table(const gpu::Inspection& inspection) {
  constexpr std::array<TableColumn, 8> kColumns = {{{"Kernel", 0},
                                                    {"Threads", 4},
                                                    {"Shared", 4.5F},
                                                    {"Registers", 4.5F},
                                                    {"Spills", 6.5F},
                                                    {"Stack", 3.5F},
                                                    {"Blocks/SM", 5},
                                                    {"Occupancy", 5}}};
  if (!begin_table(inspection.heading().c_str(), kColumns)) return;
  for (const gpu::InspectedKernel& kernel : inspection.kernels) {
    const gpu::KernelReport& report = kernel.resources.report;
    cell(kPlainColour, report.name, report.name.c_str());
    cell(kQuietColour, std::to_string(kernel.resources.launch.threads));
    cell(colour_of(Origin::kCompiler), grouped(report.shared_bytes) + " B");
    resource_cells(kernel.resources);
  }
  ImGui::EndTable();
}

void show_advice(const gpu::InspectedKernel& kernel) {
  const bool is_capped = kernel.limit && kernel.limit->was_asked_for;
  if (kernel.advice.empty() && !is_capped) return;
  wrapped(kPlainColour, kernel.resources.report.name);
  ImGui::Indent();
  if (is_capped) wrapped(colour_of(Origin::kCalculated), kernel.limit->explanation);
  for (const gpu::Advice& advice : kernel.advice) {
    const bool is_fatal = advice.kind == "cannot_launch" || advice.kind == "build_failed";
    wrapped(is_fatal ? kAlarmColour : colour_of(Origin::kCalculated), advice.message);
  }
  ImGui::Unindent();
}

class OwnKernelTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    ask(desk);
    ImGui::Separator();
    ImGui::BeginChild("report");
    if (work_.running()) {
      text(kQuietColour, "Compiling...");
    } else if (const Status& failure = work_.failure()) {
      const CodeFont font;
      wrapped(kAlarmColour, failure->message);
      desk.ui.note_fact("error", failure->message);
    } else if (const auto& inspections = work_.value()) {
      show(desk, *inspections);
    } else {
      wrapped(kQuietColour,
              "Any CUDA file will do: with templates, host code, main and toolkit headers. It is "
              "compiled, and never "
              "run. Its kernels then appear under Code too.");
    }
    ImGui::EndChild();
  }

 private:
  void ask(Desk& desk) {
    Widgets& ui = desk.ui;
    bool entered = ui.narrow(26).field("File", "The path of a .cu file.", path_);
    beside();
    entered = ui.narrow(18).field("Options", "For nvcc: -Iinclude -DN=64 -rdc=true -arch=sm_90a",
                                  options_) ||
              entered;
    entered = ui.narrow(4).field("Its block size",
                                 "The threads that you launch its kernels with. auto takes each "
                                 "kernel's launch bounds, or else 128.",
                                 threads_) ||
              entered;
    beside();
    entered = ui.narrow(4).field("Its cap", "--maxrregcount, or none.", cap_) || entered;
    beside();
    entered =
        ui.button("Inspect", "Compile it for the card that the window shows.", !path_.empty()) ||
        entered;
    ImGui::SameLine();
    const bool pasted =
        ui.button("Paste a ptxas -v log", "Reads the clipboard. Logs from old toolkits work too.");
    if (!entered && !pasted) return;

    const char* clipboard = pasted ? ImGui::GetClipboardText() : nullptr;
    work_.start([pasted, log = std::string(clipboard != nullptr ? clipboard : ""), path = path_,
                 options = options_, threads = threads_, cap = cap_,
                 card = desk.session.card()](const std::stop_token&) {
      const Settings settings{parse_block_size(trimmed(threads)),
                              parse_max_registers(trimmed(cap))};
      if (pasted) return gpu::inspect_log(log, settings, nullptr);
      const std::vector<std::string> flags = split_words(options);
      const std::vector<std::string> archs = gpu::read_nvcc_flags(flags).archs;
      return Inspections{
          gpu::inspect_file(trimmed(path), flags, settings,
                            archs.empty() ? card : gpu::card_to_compile_for(archs[0]))};
    });
  }

  static void show(Desk& desk, const Inspections& inspections) {
    std::string kinds;
    for (const gpu::Inspection& inspection : inspections) {
      const gpu::Program& program = *inspection.program;
      if (!program.cubin.empty()) desk.own_program = inspection.program;
      for (const std::string& warning : inspection.warnings) wrapped(kAlarmColour, warning);
      text(kQuietColour, inspection.heading());
      show_table(inspection);
      for (const gpu::InspectedKernel& kernel : inspection.kernels) {
        show_advice(kernel);
        for (const gpu::Advice& advice : kernel.advice) kinds += fmt::format("{} ", advice.kind);
      }
      for (const std::string& warning : gpu::warnings_in(program.log))
        wrapped(colour_of(Origin::kCompiler), warning);
    }
    desk.ui.note_fact("kernels", static_cast<double>(inspections.front().kernels.size()));
    desk.ui.note_fact("advice", kinds);
  }

  std::string path_;
  std::string options_;
  std::string threads_ = "auto";
  std::string cap_ = "none";
  Background<Inspections> work_;
};

}  // namespace

std::unique_ptr<Tab> own_kernel_tab() { return std::make_unique<OwnKernelTab>(); }

}  // namespace spillway::app
