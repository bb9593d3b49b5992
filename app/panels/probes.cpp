// The scene's probes against time: a plot for each kind.
#include <implot.h>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

void draw_probes_panel(Desk& desk) {
  struct Kind {
    Quantity quantity;
    const char* title;
  };
  const Model& model = desk.session.model();
  const LiveProbes& live = desk.probes;
  std::vector<Kind> kinds = {{Quantity::kHeight, "Height, m"},
                             {Quantity::kPressure, "Pressure, Pa"},
                             {Quantity::kForce, model.dimension == 3 ? "Force, N" : "Force, N/m"}};
  std::erase_if(kinds, [&](const Kind& kind) {
    return std::ranges::count(model.probes, kind.quantity, &Probe::quantity) == 0;
  });
  std::vector<Quantity> quantities;  // of each column
  for (const Probe& probe : model.probes) {
    quantities.insert(quantities.end(), probe.quantity == Quantity::kForce ? model.dimension : 1,
                      probe.quantity);
  }
  if (live.columns().size() != quantities.size()) return;

  const float width =
      ImGui::GetContentRegionAvail().x / static_cast<float>(kinds.size()) - em(0.5F);
  ImPlot::PushStyleColor(ImPlotCol_FrameBg, ImVec4());
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(2, 6));
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotMinSize, ImVec2(1, 1));
  ImPlot::PushStyleVar(ImPlotStyleVar_LegendPadding, ImVec2(2, 2));
  ImPlot::PushStyleVar(ImPlotStyleVar_LegendInnerPadding, ImVec2(4, 1));
  ImPlot::PushStyleVar(ImPlotStyleVar_FitPadding, ImVec2(0, 0.15F));
  for (const Kind& kind : kinds) {
    if (ImPlot::BeginPlot(kind.title, {width, -1},
                          ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoMouseText)) {
      ImPlot::SetupAxes(nullptr, kind.title, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
      ImPlot::SetupLegend(ImPlotLocation_North,
                          ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside);
      for (std::size_t k = 0; k < quantities.size(); ++k) {
        if (quantities[k] != kind.quantity) continue;
        const std::string& column = live.columns()[k];
        const std::string name = column.substr(
            0, kind.quantity == Quantity::kForce ? column.rfind("_N") : column.rfind('_'));
        ImPlot::PlotLine(name.c_str(), live.times().data(), live.values(k).data(),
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
