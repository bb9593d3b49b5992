// Where the frames' time goes.
#include <implot.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

struct Part {
  const char* name;
  double FrameTime::* ms;
  ImVec4 colour;
  const char* help;
};

constexpr std::array<Part, 3> kParts = {{
    {"simulation", &FrameTime::simulation_ms, {0.34F, 0.71F, 0.91F, 1}, "This frame's time steps."},
    {"transfer",
     &FrameTime::transfer_ms,
     {0.9F, 0.62F, 0, 1},
     "Bringing the particles to OpenGL. With interop, CUDA writes into OpenGL's buffer and nothing "
     "leaves the GPU. A host copy goes down and up again. With zero-copy, the kernel writes to the "
     "host's memory, and that goes up."},
    {"drawing",
     &FrameTime::drawing_ms,
     {0.6F, 0.6F, 0.66F, 1},
     "Drawing the water and the panels, without the wait for the monitor."},
}};

double recent_mean(const std::deque<FrameTime>& history, double FrameTime::* part) {
  const std::size_t count = std::min<std::size_t>(history.size(), 20);
  double sum = 0;
  for (std::size_t k = history.size() - count; k < history.size(); ++k) sum += history[k].*part;
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

// A lone slow frame runs off the top, instead of flattening all the others.
double plot_height(const std::deque<FrameTime>& history) {
  std::vector<double> totals = {0};
  for (const FrameTime& t : history)
    totals.push_back(t.simulation_ms + t.transfer_ms + t.drawing_ms);
  std::ranges::sort(totals);
  return std::max(1.45 * totals[(totals.size() - 1) * 97 / 100], 0.1);
}

// Each label stands right of its line, in the first of three rows that has room; the newest first.
void plot_markers(const Pace& pace, double height) {
  const float right_edge = ImPlot::GetPlotPos().x + ImPlot::GetPlotSize().x;
  std::array<float, 3> free_until = {right_edge, right_edge, right_edge};
  for (const Marker& marker : pace.markers() | std::views::reverse) {
    const auto frame = static_cast<double>(marker.frame);
    ImPlot::SetNextLineStyle({1, 1, 1, 0.7F});
    ImPlot::PlotInfLines("##change", &frame, 1);

    const float width = ImGui::CalcTextSize(marker.label.c_str()).x + ImGui::GetFontSize() / 2;
    const float end = std::min(ImPlot::PlotToPixels(frame, height).x + width, right_edge);
    auto* const row = std::ranges::find_if(free_until, [&](float until) { return end <= until; });
    if (row == free_until.end()) continue;
    *row = end - width;
    const float drop = 1.15F * static_cast<float>(row - free_until.begin()) * ImGui::GetFontSize();
    ImPlot::Annotation(frame, height, {0.1F, 0.1F, 0.13F, 0.8F}, {1, drop + 1}, true, "%s",
                       marker.label.c_str());
  }
}

void plot_history(const Pace& pace, float pixels) {
  const std::deque<FrameTime>& history = pace.history();
  const auto now = static_cast<double>(pace.frames());
  const double height = plot_height(history);
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(2, 6));
  ImPlot::PushStyleColor(ImPlotCol_FrameBg, ImVec4());
  if (ImPlot::BeginPlot("##frames", {-1, pixels}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
    ImPlot::SetupAxes(nullptr, pixels > 5 * ImGui::GetFontSize() ? "ms a frame" : "ms",
                      ImPlotAxisFlags_NoDecorations);
    ImPlot::SetupAxesLimits(now - Pace::kHistory, now, 0, height, ImPlotCond_Always);

    std::vector<double> frames(history.size());
    std::vector<double> below(history.size());
    std::vector<double> above(history.size());
    for (const Part& part : kParts) {
      below = above;
      for (std::size_t k = 0; k < history.size(); ++k) {
        frames[k] = now - static_cast<double>(history.size() - k - 1);
        above[k] += history[k].*part.ms;
      }
      ImPlot::SetNextFillStyle(part.colour);
      ImPlot::PlotShaded(part.name, frames.data(), below.data(), above.data(),
                         static_cast<int>(frames.size()));
    }
    plot_markers(pace, height);
    ImPlot::EndPlot();
    tooltip("The last 300 frames, stacked. A white line marks each change of setting.");
  }
  ImPlot::PopStyleColor();
  ImPlot::PopStyleVar();
}

void figure_at_right(const std::string& figure) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(figure.c_str()).x);
  text(colour_of(Origin::kMeasured), figure, "Measured.");
}

void list_kernels(const Desk& desk) {
  const bool on_gpu = desk.session.on_gpu();
  ImGui::Separator();
  if (desk.session.backend() == Backend::kVirtual) {
    text(kQuietColour, "The virtual GPU gives no kernel times.",
         "The times above are what this window's frames cost the CPU.");
    return;
  }
  text(on_gpu ? "A step, by kernel" : "A step on the CPU (no GPU timings)",
       on_gpu
           ? "The mean time of a step. The kernels below are timed with CUDA events, in one step "
             "of each frame; waiting for each adds a few microseconds to it."
           : "These are the CPU's phases. With no GPU running there are no GPU timings, and none "
             "are made up.");
  if (desk.pace.kernels().empty()) return;
  figure_at_right(fmt::format("{:.4f} ms", desk.pace.ms_per_step()));

  double total = 1e-9;
  for (const KernelTime& kernel : desk.pace.kernels()) total += kernel.ms_per_step();
  for (const KernelTime& kernel : desk.pace.kernels()) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width =
        ImGui::GetContentRegionAvail().x * static_cast<float>(kernel.ms_per_step() / total);
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, {corner.x + width, corner.y + ImGui::GetFontSize()}, IM_COL32(60, 110, 160, 110));
    text(kernel.name,
         fmt::format("{:.4f} ms a launch, {:.3g} launches a step. The bar is its share of a step.",
                     kernel.ms_per_call, kernel.calls_per_step)
             .c_str());
    figure_at_right(fmt::format("{:.4f} ms", kernel.ms_per_step()));
  }
}

void draw_time_panel(Desk& desk) {
  // With no card, this panel shares its column with Counts, and the plot gives up some height.
  const float rows = em(1.17F) * static_cast<float>(desk.pace.kernels().size() + 4) + em(0.6F);
  plot_history(desk.pace, std::clamp(ImGui::GetContentRegionAvail().y - rows, em(2), em(8.2F)));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ImGui::GetFontSize() / 6);
  const std::array<std::string, 3> details = {fmt::format(", {} steps", desk.pace.steps_taken()),
                                              fmt::format(", by {}", desk.route), ""};
  for (std::size_t k = 0; k < kParts.size(); ++k) {
    const Part& part = kParts.at(k);
    text(part.colour, part.name + details.at(k), part.help);
    figure_at_right(fmt::format("{:.2f} ms", recent_mean(desk.pace.history(), part.ms)));
  }
  list_kernels(desk);
  ImGui::PopStyleVar();
}

std::optional<Place> place_time_panel(const Desk& /*desk*/, Arrangement arrangement) {
  if (arrangement != Arrangement::kNormal) return std::nullopt;
  return Place{Area::kRight};
}

}  // namespace

Panel time_panel() { return {"Time", place_time_panel, draw_time_panel}; }

}  // namespace spillway::app
