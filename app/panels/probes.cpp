// The scene's probes against time: a plot for each kind.
#include <implot.h>

#include <cctype>
#include <map>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

// "Velocity, m/s"
std::string title_of(Quantity quantity, std::string unit) {
  if (const std::size_t at = unit.find("_per_"); at != std::string::npos) unit.replace(at, 5, "/");
  std::string title =
      fmt::format("{}, {}", kProbeTypes.at(static_cast<std::size_t>(quantity)), unit);
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

void draw_probes_panel(Desk& desk) {
  const Model& model = desk.session.model();
  const LiveProbes& live = desk.probes;
  std::map<Quantity, std::string> kinds;  // the title of each plot
  std::vector<std::pair<Quantity, std::string>> columns;
  for (const Probe& probe : model.probes) {
    for (const auto& [name, unit] : columns_of(probe, model.dimension)) {
      kinds[probe.quantity] = title_of(probe.quantity, unit);
      columns.emplace_back(probe.quantity, name);
    }
  }
  if (live.columns().size() != columns.size()) return;

  const float width =
      ImGui::GetContentRegionAvail().x / static_cast<float>(kinds.size()) - em(0.5F);
  ImPlot::PushStyleColor(ImPlotCol_FrameBg, ImVec4());
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(2, 6));
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotMinSize, ImVec2(1, 1));
  ImPlot::PushStyleVar(ImPlotStyleVar_LegendPadding, ImVec2(2, 2));
  ImPlot::PushStyleVar(ImPlotStyleVar_LegendInnerPadding, ImVec2(4, 1));
  ImPlot::PushStyleVar(ImPlotStyleVar_FitPadding, ImVec2(0, 0.15F));
  for (const auto& [quantity, title] : kinds) {
    if (ImPlot::BeginPlot(title.c_str(), {width, -1},
                          ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoMouseText)) {
      ImPlot::SetupAxes(nullptr, title.c_str(), ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
      ImPlot::SetupLegend(ImPlotLocation_North,
                          ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside);
      for (std::size_t k = 0; k < columns.size(); ++k) {
        if (columns[k].first != quantity) continue;
        ImPlot::PlotLine(columns[k].second.c_str(), live.times().data(), live.values(k).data(),
                         static_cast<int>(live.times().size()));
      }
      ImPlot::EndPlot();
    }
    ImGui::SameLine();
  }
  ImPlot::PopStyleVar(5);
  ImPlot::PopStyleColor();
}

std::optional<Place> place_probes_panel(const Desk& desk, Arrangement arrangement) {
  if (arrangement != Arrangement::kNormal) return std::nullopt;
  if (desk.session.model().probes.empty() || has_error_to_show(desk)) return std::nullopt;
  return Place{Area::kCentre, 165};
}

}  // namespace

Panel probes_panel() { return {"Probes", place_probes_panel, draw_probes_panel}; }

}  // namespace spillway::app
