#include "app/panels/lab/source_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/panels/widgets.hpp"
#include "base/text.hpp"
#include "device/compile/kernel_files.hpp"

namespace spillway::app {

void scrolling_lines(const char* id, std::size_t count, std::optional<int>& scroll_to,
                     const std::function<void(int)>& draw_line) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32(16, 18, 23, 255));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  if (ImGui::BeginChild(id, {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar)) {
    const CodeFont font;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(count), ImGui::GetTextLineHeight()); clipper.Step();) {
      for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) draw_line(k);
    }
    if (const std::optional<int> line = std::exchange(scroll_to, {})) {
      ImGui::SetScrollY(std::max(0.0F, static_cast<float>(*line) * ImGui::GetTextLineHeight() -
                                           ImGui::GetWindowHeight() / 3));
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

bool begin_line(ImU32 shade) {
  const ImVec2 from = {ImGui::GetWindowPos().x, ImGui::GetCursorScreenPos().y};
  const ImVec2 to = {from.x + ImGui::GetWindowWidth(), from.y + ImGui::GetTextLineHeight()};
  ImGui::GetWindowDrawList()->AddRectFilled(from, to, shade);
  return is_line_hovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

bool is_line_hovered() {
  const float below_top = ImGui::GetMousePos().y - ImGui::GetCursorScreenPos().y;
  return ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() && below_top >= 0 &&
         below_top < ImGui::GetTextLineHeight();
}

std::vector<std::string_view> kernel_lines(const Settings& settings, const std::string& file) {
  const KernelFiles& files = settings.kernels ? *settings.kernels : built_in_kernel_files();
  const auto found = files.text.find(short_name(file));
  return found != files.text.end() ? lines_of(found->second) : std::vector<std::string_view>();
}

std::string short_name(const std::string& file) { return std::filesystem::path(file).filename(); }

std::string short_name(const vgpu::SourceLine& place) {
  return fmt::format("{}:{}", short_name(place.file), place.line);
}

}  // namespace spillway::app
