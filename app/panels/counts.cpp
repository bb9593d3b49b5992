// With no card: what the virtual GPU counts in a step, with these settings and the ones before.
#include <array>

#include "app/panels/lab/lab.hpp"
#include "app/session/heat.hpp"

namespace spillway::app {
namespace {

using Counted = LiveCounts::Counted;

struct CountsRow {
  const char* name;
  const char* help;
  Origin origin;
  std::string (*figure)(const Counted&);
};

template <MetricName kName>
CountsRow row_of_metric() {
  const Metric& metric = metric_of(kName);
  return {metric.name, metric.explanation, Origin::kCounted, [](const Counted& counted) {
            return grouped(static_cast<std::int64_t>(metric_of(kName).count(counted.total)));
          }};
}

std::array<CountsRow, 8> counts_rows() {
  return {{
      {"Force kernel",
       "The version of the kernel that computes the forces. The settings choose it, and another "
       "version does other work.",
       Origin::kCalculated,
       [](const Counted& counted) { return std::string(counted.subject.plan.rung().name); }},
      row_of_metric<MetricName::kInstructions>(),
      {"Active lanes, of 32",
       "Each thread of a warp is one of its lanes. This is how many take part in an instruction, "
       "on "
       "average. Try a block size of 33.",
       Origin::kCounted,
       [](const Counted& counted) {
         return fmt::format("{:.1f}", lanes_per_instruction(counted.total).value_or(0));
       }},
      row_of_metric<MetricName::kSectors>(),
      row_of_metric<MetricName::kWavefronts>(),
      row_of_metric<MetricName::kBusBytes>(),
      {"Bytes spilled",
       "Of the force kernel, stored and loaded. A register cap changes this and the occupancy, but "
       "not the counts above: the virtual GPU runs PTX, which has no spills.",
       Origin::kCompiler,
       [](const Counted& counted) {
         const gpu::KernelReport& report = counted.subject.force_kernel.report;
         return fmt::format("{} / {}", report.spill_store_bytes, report.spill_load_bytes);
       }},
      {"Occupancy", "The share of an SM's warp slots that the force kernel's blocks can fill.",
       Origin::kCalculated,
       [](const Counted& counted) {
         return fmt::format("{:.0f}%", 100 * counted.subject.force_kernel.occupancy.fraction);
       }},
  }};
}

void right_cell(const ImVec4& colour, const std::string& words, const char* help = nullptr) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(words.c_str()).x);
  text(colour, words, help);
}

void list_counts(const LiveCounts::Result& result, bool is_current) {
  const auto& [now, before, size] = result;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, ImVec2(em(0.1F), em(0.05F)));
  ImGui::BeginDisabled(!is_current);
  if (ImGui::BeginTable("counts", 3)) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(8.6F));
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    cell(kPlainColour, "In one step",
         "All the kernels of the step are counted, and so is a search for neighbours.");
    const std::string earlier =
        before ? fmt::format("The same water, with the settings that you had before: {}",
                             flags(before->subject.plan.chosen))
               : "Change a setting under Launch. The old setting's counts then appear here.";
    right_cell(kPlainColour, "Before", earlier.c_str());
    right_cell(kPlainColour, "Now", flags(now.subject.plan.chosen).c_str());
    for (const CountsRow& row : counts_rows()) {
      const std::string figure = row.figure(now);
      const std::string old_figure = before ? row.figure(*before) : "";
      cell(before && figure == old_figure ? kQuietColour : kPlainColour, row.name, row.help);
      right_cell(colour_of(row.origin), old_figure);
      right_cell(colour_of(row.origin), figure);
    }
    ImGui::EndTable();
  }
  ImGui::EndDisabled();
  ImGui::PopStyleVar();
}

void say_no_counts(const Failure& failure) {
  if (!failure.findings.empty()) {
    wrapped(kAlarmColour, first_finding_of(failure), failure.message.c_str());
  } else if (!failure.kernel.empty()) {
    wrapped(kAlarmColour,
            fmt::format("The virtual GPU refused to launch {}, as the card would: {}.",
                        failure.kernel, failure.cuda_error));
    wrapped(kQuietColour, "Errors says why, and has buttons that fix it.");
  } else {
    wrapped(kAlarmColour, "Nothing was counted. Hover here to see why.", failure.message.c_str());
  }
}

void offer_tab(Desk& desk, const char* title, const char* help) {
  if (desk.ui.button(title, help)) {
    desk.lab_is_open = true;
    desk.asked_tab = tab_named(title);
  }
}

void draw_counts_panel(Desk& desk) {
  const LiveCounts& counts = desk.counts;
  const auto& result = counts.result();
  desk.requests.counts = true;
  const bool is_current = counts.is_current() && !desk.session.compiling();
  if (!is_current) desk.requests.more_frames = true;

  std::string status = "On the virtual GPU";
  if (result && result->size.is_coarser())
    status = fmt::format("Copy, {} particles", grouped(result->size.copied));
  toolbar_text(is_current ? colour_of(Origin::kCounted) : kQuietColour,
               is_current ? status : "Counting...",
               "The virtual GPU runs the real kernels on the CPU, warp by warp. Every few seconds "
               "it counts one step of a copy of the water. The copy of a large scene has fewer "
               "particles. Counts are not times: only a card can tell which setting is faster.");
  ImGui::SameLine(ImGui::GetWindowWidth() - em(8.4F));
  offer_tab(desk, "Heat map", "See these counts on the lines of the kernels' source.");
  ImGui::SameLine();
  offer_tab(desk, "Warp", "Follow the 32 threads of one warp, line by line.");

  const Status& failure = result ? result->now.sample.failure : counts.failure();
  if (failure && is_current) {
    say_no_counts(*failure);
  } else if (result && !failure) {
    list_counts(*result, is_current);
  } else {
    wrapped(kQuietColour,
            "The virtual GPU is building the kernels, and will run one step of them.");
  }
}

std::optional<Place> place_counts_panel(const Desk& desk, Arrangement arrangement) {
  if (arrangement != Arrangement::kNormal || desk.session.on_gpu()) return std::nullopt;
  return Place{Area::kRight, 206};
}

}  // namespace

Panel counts_panel() { return {"Counts", place_counts_panel, draw_counts_panel}; }

}  // namespace spillway::app
