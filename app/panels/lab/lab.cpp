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
    for (const Origin origin : kOrigins) {
      ImGui::SameLine(origin == kOrigins.front() ? ImGui::GetWindowWidth() - em(33.5F) : 0);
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

void colour_key(ImU32 colour, bool filled, const std::string& words, const char* help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end = {corner.x + em(1), corner.y + em(1)};
  if (filled) {
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, colour);
  } else {
    ImGui::GetWindowDrawList()->AddRect(corner, end, colour, 0, 0, em(0.17F));
  }
  ImGui::Dummy({em(1), em(1)});
  ImGui::SameLine();
  text(kQuietColour, words, help);
}

void say_if_coarser(const CopySize& size) {
  if (!size.is_coarser()) return;
  text(
      colour_of(Origin::kCounted),
      fmt::format("The scene is too large for the virtual GPU, so this is a small copy of it, with "
                  "{} particles instead of {}.",
                  grouped(size.copied), grouped(size.original)),
      "The copy has the same tank, flow, kernels and block size. Its particles are larger, so it "
      "has fewer blocks.");
}

void say_why_not_counted(const Failure& failure) {
  const bool is_refusal = failure.findings.empty() && !failure.kernel.empty();
  wrapped(kAlarmColour, is_refusal ? fmt::format("The virtual GPU refused to launch {}: {}.",
                                                 failure.kernel, failure.cuda_error)
                                   : "The virtual GPU could not finish a step.");
  wrapped(kPlainColour, failure.message);
}

std::optional<std::string> choose_launch(Desk& desk, const std::string& shown,
                                         std::vector<std::string> names) {
  for (const gpu::Launch& launch : desk.session.plan().launches()) names.push_back(launch.kernel);
  const auto picked =
      desk.ui.narrow(12).choice("Kernel", "The kernels of a step, in their order.", shown, names);
  return picked ? std::optional(names[*picked]) : std::nullopt;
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
