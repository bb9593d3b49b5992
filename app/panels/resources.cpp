// What each kernel asks of an SM, and how much of the card it can fill.
#include <algorithm>
#include <array>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

// More rows would take the room of the Launch panel, so a longer table scrolls.
constexpr std::size_t kMostRows = 10;

struct Column {
  const char* title;
  float width;
  const char* help;
};

constexpr std::array<Column, 11> kColumns = {{
    {"Kernel", 2.3F,
     "A function that runs on the GPU, once for each thread. In the order of a step."},
    {"Grid", 1.5F, "Blocks x threads in each."},
    {"Cap", 0.6F, "The registers asked for: at most this many a thread."},
    {"Registers", 0.95F,
     "The registers that each thread got. They are the fastest memory, and an SM has 65,536 for "
     "all its threads."},
    {"Spills", 1.25F,
     "Bytes stored / loaded because values did not fit in registers. They go to local memory, "
     "which is as slow as global."},
    {"Stack", 0.7F,
     "Bytes of local memory a thread, for spills and for arrays indexed at run time."},
    {"Shared", 0.95F,
     "Bytes of on-chip memory a block: what the kernel declares, plus what the launch adds."},
    {"Blocks/SM", 1.05F,
     "Blocks that fit on one streaming multiprocessor (SM) at once. At 0, the launch is refused."},
    {"Occupancy", 1.1F,
     "The share of an SM's warp slots that those blocks fill. More warps hide more latency, but "
     "past a point they gain nothing."},
    {"Limited by", 1.4F,
     "What runs out first: warp slots, registers, shared memory, or block slots."},
    {"SMs used", 1.15F,
     "SMs that get at least one block. A block never spans two, so one block uses one SM."},
}};

void explained_cell(const ImVec4& colour, const std::string& words) {
  ImGui::TableNextColumn();
  text(colour, words, kColumns.at(ImGui::TableGetColumnIndex()).help);
}

void kernel_row(const Session& session, const gpu::KernelResources& kernel) {
  const gpu::KernelReport& report = kernel.report;
  const gpu::Occupancy& occupancy = kernel.occupancy;
  const ImVec4 compiler = colour_of(Origin::kCompiler);
  const ImVec4 calculated = colour_of(Origin::kCalculated);
  const ImVec4 fit = occupancy.blocks_per_sm > 0 ? calculated : kAlarmColour;
  const std::optional<int> cap = session.plan().asked.max_registers;
  const bool main_kernel = kernel.launch.kernel == session.plan().force_launch().kernel;
  std::string limiter(name(occupancy.limiter));
  std::ranges::replace(limiter, '_', ' ');

  ImGui::TableNextRow();
  if (main_kernel) ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, IM_COL32(60, 90, 130, 70));
  explained_cell(main_kernel ? ImVec4(1, 1, 1, 1) : kQuietColour, report.name);
  explained_cell(calculated,
                 fmt::format("{} x {}", grouped(kernel.launch.blocks), kernel.launch.threads));
  explained_cell(kQuietColour, number_or(cap, "none"));
  explained_cell(compiler, std::to_string(report.registers));
  explained_cell(compiler,
                 fmt::format("{} / {} B", report.spill_store_bytes, report.spill_load_bytes));
  explained_cell(compiler, fmt::format("{} B", report.stack_bytes));
  explained_cell(kernel.launch.shared_bytes > 0 ? calculated : compiler,
                 grouped(kernel.demand.shared_bytes) + " B");
  explained_cell(fit, std::to_string(occupancy.blocks_per_sm));
  explained_cell(fit, fmt::format("{:.0f}%", 100 * occupancy.fraction));
  explained_cell(fit, limiter);
  explained_cell(fit, fmt::format("{} of {}", kernel.sms_used, session.card().sm_count));
}

void draw_resources_panel(Desk& desk) {
  const Session& session = desk.session;
  text(kQuietColour,
       fmt::format("On the {}. A figure's colour is its origin:", session.card().name));
  for (const Origin origin : kOrigins) {
    ImGui::SameLine(0, ImGui::GetFontSize());
    origin_tag(origin);
  }
  ImGuiTableFlags flags = ImGuiTableFlags_SizingStretchProp;
  if (session.resources().size() > kMostRows) flags |= ImGuiTableFlags_ScrollY;
  if (!ImGui::BeginTable("kernels", kColumns.size(), flags)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const Column& column : kColumns) {
    ImGui::TableSetupColumn(column.title, ImGuiTableColumnFlags_WidthStretch, column.width);
  }
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (const Column& column : kColumns) explained_cell({1, 1, 1, 1}, column.title);
  for (const gpu::KernelResources& kernel : session.resources()) kernel_row(session, kernel);
  ImGui::EndTable();
}

std::optional<Place> place_resources_panel(const Desk& desk, Arrangement arrangement) {
  if (arrangement != Arrangement::kNormal) return std::nullopt;
  const std::size_t rows = std::min(desk.session.resources().size(), kMostRows);
  return Place{Area::kBottom, 76 + 18 * static_cast<float>(rows)};
}

}  // namespace

Panel resources_panel() { return {"Resources", place_resources_panel, draw_resources_panel}; }

}  // namespace spillway::app
