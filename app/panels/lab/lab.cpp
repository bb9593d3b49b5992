#include "app/panels/lab/lab.hpp"

#include <fmt/ranges.h>

#include <array>

#include "base/text.hpp"

namespace spillway::app {
namespace {

struct TabEntry {
  const char* title;
  std::unique_ptr<Tab> (*make)();
  const char* question;
};

#define SPILLWAY_TAB_ENTRY(function, title, question) TabEntry{title, function, question},
constexpr std::array kTabs = {SPILLWAY_TABS(SPILLWAY_TAB_ENTRY)};
#undef SPILLWAY_TAB_ENTRY

void draw_tabs(Desk& desk, const std::vector<std::shared_ptr<Tab>>& tabs) {
  if (desk.asked_tab) desk.requests.more_frames = true;
  if (!ImGui::BeginTabBar("tabs")) return;
  for (std::size_t k = 0; k < kTabs.size(); ++k) {
    const TabEntry& entry = kTabs.at(k);
    const bool shown = ImGui::BeginTabItem(entry.title, nullptr,
                                           desk.asked_tab == k ? ImGuiTabItemFlags_SetSelected : 0);
    desk.ui.note_control(entry.title);
    tooltip(entry.question);
    if (!shown) continue;
    desk.ui.note_fact("tab", entry.title);
    text(entry.question);
    for (const Origin origin : {Origin::kMeasured, Origin::kCompiler, Origin::kCalculated}) {
      ImGui::SameLine(origin == Origin::kMeasured ? ImGui::GetWindowWidth() - em(21.5F) : 0);
      origin_tag(origin);
    }
    tabs[k]->draw(desk);
    if (desk.asked_tab == k) desk.asked_tab.reset();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

std::optional<Place> place_lab_panel(const Desk& /*desk*/, Arrangement arrangement) {
  if (arrangement != Arrangement::kLab) return std::nullopt;
  return Place{Area::kCentre};
}

}  // namespace

std::size_t tab_named(const std::string& name) {
  const auto plain = [](std::string title) {
    std::ranges::replace(title, ' ', '-');
    return lowered(title);
  };
  std::vector<std::string> names;
  for (const TabEntry& entry : kTabs) {
    if (plain(entry.title) == plain(name)) return names.size();
    names.push_back(plain(entry.title));
  }
  throw bad_input("The lab has no tab '{}'. Choose from: {}.", name, fmt::join(names, ", "));
}

Panel lab_panel() {
  std::vector<std::shared_ptr<Tab>> tabs(kTabs.size());
  for (std::size_t k = 0; k < tabs.size(); ++k) tabs[k] = kTabs.at(k).make();
  return {"Lab", place_lab_panel, [tabs](Desk& desk) { draw_tabs(desk, tabs); }};
}

void toolbar_text(const ImVec4& colour, const std::string& words, const char* help) {
  ImGui::AlignTextToFramePadding();
  text(colour, words, help);
}

// Okabe and Ito's palette, without the colours that the window keeps for alarms.
ImU32 category_colour(int index, float opacity) {
  constexpr std::array<ImVec4, 4> kColours = {{{0.34F, 0.71F, 0.91F, 1},
                                               {0, 0.45F, 0.7F, 1},
                                               {0, 0.62F, 0.45F, 1},
                                               {0.8F, 0.47F, 0.65F, 1}}};
  ImVec4 colour = kColours.at(index % kColours.size());
  colour.w = opacity;
  return ImGui::ColorConvertFloat4ToU32(colour);
}

const gpu::KernelResources& force_kernel(const Session& session) {
  const std::vector<gpu::KernelResources>& kernels = session.resources();
  return *std::ranges::find(
      kernels, session.plan().force_launch().kernel,
      [](const gpu::KernelResources& kernel) { return kernel.launch.kernel; });
}

void pin_button(Desk& desk) {
  if (desk.ui.button("Pin as A",
                     "Remember the running setting. Whatever runs later is B, and can be "
                     "compared with it under Sweep map and Code.")) {
    desk.pinned = {desk.session.plan(), desk.session.program()};
  }
}

void copyable(Desk& desk, const char* button, const std::string& command) {
  if (desk.ui.button(button, command.c_str())) ImGui::SetClipboardText(command.c_str());
  desk.ui.note_fact("command", command);
  ImGui::SameLine();
  const CodeFont font;
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos();
  text(kQuietColour, command);
  ImGui::PopTextWrapPos();
}

bool begin_table(const char* id, std::span<const TableColumn> columns, float height) {
  const ImGuiTableFlags flags = ImGuiTableFlags_RowBg | (height != 0 ? ImGuiTableFlags_ScrollY : 0);
  if (!ImGui::BeginTable(id, static_cast<int>(columns.size()), flags, {0, height})) return false;
  for (const TableColumn& column : columns) {
    ImGui::TableSetupColumn(
        column.title,
        column.width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
        em(column.width));
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (const TableColumn& column : columns) cell(kPlainColour, column.title);
  return true;
}

void resource_cells(const gpu::KernelResources& kernel) {
  const gpu::KernelReport& report = kernel.report;
  const ImVec4 compiler = colour_of(Origin::kCompiler);
  const bool fits = kernel.occupancy.blocks_per_sm > 0;
  const ImVec4 fit = fits ? colour_of(Origin::kCalculated) : kAlarmColour;
  cell(compiler, std::to_string(report.registers));
  cell(compiler, fmt::format("{} / {} B", report.spill_store_bytes, report.spill_load_bytes),
       "Stored / loaded.");
  cell(compiler, fmt::format("{} B", report.stack_bytes));
  cell(fit, std::to_string(kernel.occupancy.blocks_per_sm));
  cell(fit, fits ? fmt::format("{:.0f}%", 100 * kernel.occupancy.fraction) : "refused");
}

}  // namespace spillway::app
