// Block size against register cap as a heat map, and A against B.
#include <implot.h>

#include <array>
#include <cmath>

#include "app/panels/lab/lab.hpp"
#include "app/session/heat.hpp"
#include "base/files.hpp"
#include "sim/io/sweep_csv.hpp"

namespace spillway::app {
namespace {

// Brightest at the best time, darkest at this many times that.
constexpr double kDarkestRatio = 3;

struct Look {
  std::string label;
  ImVec4 fill = {0.17F, 0.19F, 0.23F, 1};
  ImVec4 ink = kPlainColour;
};

// With no card, the cells show one of these instead of a time.
struct CellFigure {
  const char* name;
  Origin origin;
  const char* caption;
  bool is_more_better;
  double (*value)(const gpu::KernelResources&, const vgpu::Counters&);
  const char* format;
};

constexpr auto kCellFigures = std::to_array<CellFigure>({
    {"Occupancy", Origin::kCalculated, "Occupancy; brighter is higher.", true,
     [](const auto& kernel, const auto&) { return 100 * kernel.occupancy.fraction; }, "{:.0f}%"},
    {"Bytes spilled", Origin::kCompiler, "Bytes of spill stores; brighter is fewer.", false,
     [](const auto& kernel, const auto&) { return 1.0 * kernel.report.spill_store_bytes; },
     "{:.0f}"},
    {"Warp instructions", Origin::kCounted,
     "Thousands of warp instructions; brighter is fewer. PTX has no spills, so a cap changes no "
     "count.",
     false,
     [](const auto&, const auto& counters) {
       return static_cast<double>(counters.warp_instructions) / 1000;
     },
     "{:.0f}"},
    {"Active lanes", Origin::kCounted, "Active lanes of 32; brighter is more.", true,
     [](const auto&, const auto& counters) { return lanes_per_instruction(counters).value_or(0); },
     "{:.1f}"},
    {"Global sectors", Origin::kCounted, "Sectors of global memory; brighter is fewer.", false,
     [](const auto&, const auto& counters) {
       return static_cast<double>(metric_of(MetricName::kSectors).count(counters));
     },
     "{:.0f}"},
});

// What the colours of the cells are relative to.
struct CellScale {
  const CellFigure* figure = nullptr;  // null for times
  double best_ms = 1;
  double largest = 0;  // of the figure

  [[nodiscard]] double value_of(const SweepRow& row) const {
    return row.force_kernel && row.counters ? figure->value(*row.force_kernel, *row.counters) : 0;
  }
};

Look look_of(const SweepRow* row, const CellScale& scale) {
  if (row == nullptr) return {};
  if (row->failure) return {std::string(row->status()), {0.09F, 0.09F, 0.1F, 1}, kAlarmColour};
  std::string label;
  double merit = 0;
  if (scale.figure == nullptr) {
    label = fmt::format("{:#.3g}", row->median_ms());
    merit = 1 - std::log(row->median_ms() / scale.best_ms) / std::log(kDarkestRatio);
  } else {
    label = fmt::format(fmt::runtime(scale.figure->format), scale.value_of(*row));
    const double share = scale.largest > 0 ? scale.value_of(*row) / scale.largest : 0;
    merit = scale.figure->is_more_better ? share : 1 - share;
  }
  return {label,
          ImPlot::SampleColormap(static_cast<float>(std::clamp(merit, 0.0, 1.0)),
                                 ImPlotColormap_Viridis),
          merit > 0.55 ? ImVec4(0, 0, 0, 1) : kPlainColour};
}

std::string describe(const SweepRow* row) {
  if (row == nullptr) return "Not tried yet.";
  std::string words;
  if (row->timed())
    words = fmt::format("{:.4f} ms a step, spread {:.4f}. ", row->median_ms(), row->spread_ms());
  if (const auto& kernel = row->force_kernel) {
    words += fmt::format("{}: {} registers, {} bytes spilled, occupancy {:.0f}%. ",
                         kernel->launch.kernel, kernel->report.registers,
                         kernel->report.spill_store_bytes, 100 * kernel->occupancy.fraction);
  }
  if (const auto& counters = row->counters) {
    words += fmt::format("Counted: {} warp instructions, {} sectors loaded. ",
                         grouped(static_cast<std::int64_t>(counters->warp_instructions)),
                         grouped(static_cast<std::int64_t>(counters->global_load_sectors)));
  }
  return row->failure ? words + row->failure->message : words;
}

void draw_cell(Desk& desk, const Settings& point, const CellScale& scale, ImVec2 size) {
  const SweepRow* row = desk.sweep.find(point);
  const Look look = look_of(row, scale);
  const std::string name = fmt::format("Cell {} x {}", number_or(point.block_size, ""),
                                       number_or(point.max_registers, "none"));
  if (ImGui::InvisibleButton(name.c_str(), size)) {
    Settings settings = desk.session.settings();
    settings.block_size = point.block_size;
    settings.max_registers = point.max_registers;
    desk.session.change(settings);
  }
  desk.ui.note_control(name);
  tooltip((describe(row) + " Click to run it.").c_str());

  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  const ImVec2 label = ImGui::CalcTextSize(look.label.c_str());
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  canvas->AddRectFilled(min, max, ImGui::ColorConvertFloat4ToU32(look.fill));
  canvas->AddText(
      {std::round((min.x + max.x - label.x) / 2), std::round((min.y + max.y - label.y) / 2)},
      ImGui::ColorConvertFloat4ToU32(look.ink), look.label.c_str());
  if (point == desk.session.plan().chosen) {
    canvas->AddRect(min, max, IM_COL32_BLACK, 0, 0, em(0.4F));
    canvas->AddRect(min, max, IM_COL32_WHITE, 0, 0, em(0.2F));
  }
}

void draw_map(Desk& desk, const std::vector<Settings>& points, const CellFigure* figure) {
  std::vector<SweepRow> rows;
  for (const Settings& point : points) {
    if (const SweepRow* row = desk.sweep.find(point)) rows.push_back(*row);
  }
  const SweepRow* best = fastest(rows);
  CellScale scale{figure, best != nullptr ? best->median_ms() : 1};
  for (const SweepRow& row : rows) {
    if (figure != nullptr) scale.largest = std::max(scale.largest, scale.value_of(row));
  }
  desk.ui.note_fact("cells", static_cast<double>(rows.size()));
  desk.ui.note_fact("refused",
                    static_cast<double>(std::ranges::count(rows, "refused", &SweepRow::status)));

  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float left = em(6);
  const ImVec2 pitch = {
      std::floor((room.x - left) / kMapBlockSizes.size()),
      std::floor(
          std::max((room.y - em(figure != nullptr ? 11.5F : 10)) / kMapCaps.size(), em(1.2F)))};
  const float gap = std::round(em(0.13F));
  text(kQuietColour, "Cap \\ threads");
  for (std::size_t column = 0; column < kMapBlockSizes.size(); ++column) {
    const std::string title = std::to_string(kMapBlockSizes.at(column));
    ImGui::SameLine(left + (static_cast<float>(column) + 0.6F) * pitch.x -
                    ImGui::CalcTextSize(title.c_str()).x / 2);
    text(title);
  }
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, gap);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t column = k % kMapBlockSizes.size();
    if (column == 0) {
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      ImGui::GetWindowDrawList()->AddText(
          {corner.x + em(2), std::round(corner.y + (pitch.y - em(1)) / 2)}, IM_COL32_WHITE,
          number_or(points[k].max_registers, "none").c_str());
      ImGui::Dummy({});
    }
    ImGui::SameLine(left + em(0.6F) + static_cast<float>(column) * pitch.x);
    draw_cell(desk, points[k], scale, {pitch.x - gap, pitch.y - gap});
  }
  ImGui::PopStyleVar();

  if (figure != nullptr) {
    text(colour_of(figure->origin), figure->caption);
    text(
        kQuietColour,
        "The virtual GPU runs each cell, and checks it against the reference. Only a card can tell "
        "which is fastest. The frame marks your setting.");
    say_if_coarser(desk.sweep.copy_size());
  } else if (best != nullptr) {
    text(colour_of(Origin::kMeasured),
         fmt::format("In ms a step; brighter is faster. The best is {:.4f}, with {} threads and "
                     "cap {}. The frame marks the running setting.",
                     best->median_ms(), number_or(best->settings.block_size, ""),
                     number_or(best->settings.max_registers, "none")));
  } else {
    text(kQuietColour,
         "Each cell is checked against the reference, then timed from the same snapshot. A click "
         "on a cell runs it.");
  }
}

void compare_a_and_b(Desk& desk) {
  ImGui::Separator();
  const Settings b = desk.session.plan().chosen;
  pin_button(desk);
  ImGui::SameLine();
  const bool pressed =
      desk.ui.button("Compare", "Runs A and the present setting, B, from the same snapshot.",
                     desk.pinned.has_value());
  beside();
  if (!desk.pinned) {
    toolbar_text(kQuietColour, "Pin a setting, change something, and compare the two.");
    return;
  }
  const Settings& a = desk.pinned->plan.chosen;
  if (pressed) desk.sweep.measure({a, b});
  const SweepRow* row_a = desk.sweep.find(a);
  const SweepRow* row_b = desk.sweep.find(b);
  if (a == b) {
    toolbar_text(kQuietColour, "Now change a setting, or click a cell.");
  } else if (row_a != nullptr && row_b != nullptr) {
    desk.ui.note_fact("comparison", comparison(*row_a, *row_b));
    ImVec4 colour = row_a->timed() && row_b->timed() ? colour_of(Origin::kMeasured) : kQuietColour;
    if (row_a->counters && row_b->counters) colour = colour_of(Origin::kCounted);
    wrapped(colour, comparison(*row_a, *row_b));
  } else {
    toolbar_text(kQuietColour, "Press Compare.");
  }
  for (const auto& [label, settings, row] :
       {std::tuple("A", a, row_a), std::tuple("B", b, row_b)}) {
    text(fmt::format("{}: {}", label, flags(settings)), describe(row).c_str());
    if (row == nullptr || !row->timed()) continue;
    beside();
    text(colour_of(Origin::kMeasured),
         fmt::format("{:.4f} ms a step, spread {:.4f}", row->median_ms(), row->spread_ms()));
  }
}

class SweepMapTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    LiveSweep& sweep = desk.sweep;
    const std::vector<Settings> points = map_points(desk.session.plan().chosen);
    if (desk.ui.button("Sweep",
                       "Fills the empty cells, with the other settings as they are now.")) {
      std::vector<Settings> empty = points;
      std::erase_if(empty, [&](const Settings& point) { return sweep.find(point) != nullptr; });
      sweep.measure(empty);
    }
    ImGui::SameLine();
    if (desk.ui.button("Stop", "Keeps what has been measured.", sweep.waiting() > 0)) sweep.stop();
    ImGui::SameLine();
    if (desk.ui.button("Clear", "Forgets all results. The next ones start from a new snapshot."))
      sweep.clear(desk.session);
    ImGui::SameLine();
    if (desk.ui.button("Export CSV", "Writes every row of this snapshot to a new file.",
                       !sweep.rows().empty())) {
      desk.session.attempt([&] {
        const std::string name = unused_name("spillway-sweep", ".csv");
        write_file(name, sweep_csv(sweep.rows()));
        saved_ = std::filesystem::absolute(name);
      });
    }
    if (!desk.session.on_gpu()) choose_figure(desk.ui);
    beside();
    std::string status;
    if (const auto time = sweep.snapshot_time())
      status = fmt::format("Snapshot at t = {:.3f} s. ", *time);
    if (sweep.waiting() > 0) {
      status += fmt::format("{} to go...", sweep.waiting());
    } else if (!saved_.empty()) {
      status += "Saved " + saved_;
    }
    toolbar_text(kQuietColour, status);
    desk.ui.note_fact("waiting", static_cast<double>(sweep.waiting()));
    desk.ui.note_fact("csv", saved_);

    draw_map(desk, points, desk.session.on_gpu() ? nullptr : &kCellFigures.at(figure_));
    compare_a_and_b(desk);
  }

 private:
  void choose_figure(Widgets& ui) {
    std::vector<std::string> names;
    names.reserve(kCellFigures.size());
    for (const CellFigure& figure : kCellFigures) names.emplace_back(figure.name);
    beside();
    figure_ =
        ui.narrow(11)
            .choice("Show", "A figure of the force kernel, in one step.", names[figure_], names)
            .value_or(figure_);
  }

  std::size_t figure_ = 0;
  std::string saved_;
};

}  // namespace

std::unique_ptr<Tab> sweep_map_tab() { return std::make_unique<SweepMapTab>(); }

}  // namespace spillway::app
