// What lies over the water: the buttons, the legend, and a line at the foot.
#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

void draw_legend(const Legend& legend) {
  text(legend.title, legend.help);
  ImGui::SameLine(0, ImGui::GetFontSize());
  text(kQuietColour, legend.low);
  ImGui::SameLine();

  const std::vector<glm::vec3>& palette = legend.colouring.palette;
  const std::size_t blend = legend.colouring.categories ? 0 : 1;
  const ImVec2 corner = {ImGui::GetCursorScreenPos().x, ImGui::GetItemRectMin().y};
  const ImVec2 size = {10 * ImGui::GetFontSize(), ImGui::GetFontSize()};
  const float step = size.x / static_cast<float>(palette.size() - blend);
  const auto packed = [&](std::size_t k) {
    return ImGui::ColorConvertFloat4ToU32({palette[k].r, palette[k].g, palette[k].b, 1});
  };
  for (std::size_t k = 0; k + blend < palette.size(); ++k) {
    const float x = corner.x + step * static_cast<float>(k);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {x, corner.y}, {x + step, corner.y + size.y}, packed(k), packed(k + blend),
        packed(k + blend), packed(k));
  }
  ImGui::Dummy(size);
  tooltip(legend.help);
  ImGui::SameLine();
  text(kQuietColour, legend.high);
}

// Behind the first and the last row, whose text would be lost against a light picture.
void shade_rows(bool with_foot) {
  const ImVec2 low = ImGui::GetWindowPos();
  const ImVec2 high(low.x + ImGui::GetWindowWidth(), low.y + ImGui::GetWindowHeight());
  const float padding = 2 * ImGui::GetStyle().WindowPadding.y;
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_WindowBg);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->PushClipRect(low, high);
  list->AddRectFilled(low, {high.x, low.y + ImGui::GetFrameHeight() + 0.8F * padding}, colour);
  if (with_foot) list->AddRectFilled({low.x, high.y - em(1) - 0.8F * padding}, high, colour);
  list->PopClipRect();
}

void lab_button(Desk& desk) {
  const char* label = desk.lab_is_open ? "Close the lab" : "Open the lab";
  const float width = ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x;
  const ImVec2 top_left = ImGui::GetCursorPos();
  ImGui::SetCursorPosX(top_left.x + ImGui::GetContentRegionAvail().x - width);
  if (desk.ui.button(label,
                     "Occupancy curves, a heat map of the source, one warp line by line, a "
                     "timeline of the blocks, a sweep map, the compiled "
                     "code, live editing, your own kernels, and a gallery of errors. Key: L")) {
    desk.lab_is_open = !desk.lab_is_open;
  }
  ImGui::SetCursorPos(top_left);
}

void say_step_time(const Desk& desk) {
  if (desk.session.backend() == Backend::kVirtual) {
    text(kQuietColour, "Virtual GPU: no times");
    return;
  }
  text(colour_of(Origin::kMeasured),
       desk.pace.ms_per_step() == 0 ? "Not timed yet"
                                    : fmt::format("{:.4f} ms a {}step", desk.pace.ms_per_step(),
                                                  desk.session.on_gpu() ? "" : "CPU "),
       "Measured, over the last half second. One step of each frame is timed kernel by kernel, "
       "which is slower, so with few steps a frame this is above the sweep's figure.");
}

// The main figures of the panels that are hidden now.
void say_resources(const Desk& desk) {
  const Session& session = desk.session;
  for (const gpu::KernelResources& kernel : session.resources()) {
    if (kernel.launch.kernel != session.plan().force_launch().kernel) continue;
    text(colour_of(Origin::kCompiler),
         fmt::format("{} registers, {} B spilled", kernel.report.registers,
                     kernel.report.spill_store_bytes));
    ImGui::SameLine();
    text(colour_of(Origin::kCalculated),
         fmt::format("{:.0f}% occupancy", 100 * kernel.occupancy.fraction));
    ImGui::SameLine();
  }
  say_step_time(desk);
}

std::string hint_of(const Desk& desk) {
  if (desk.tool == Tool::kPick) return "Click a particle. Esc lets it go.";
  if (desk.tool == Tool::kTurn) return "Drag to move the camera, scroll to zoom.";
  if (desk.session.paused) return "Paused. Space plays.";
  return desk.session.scene().obstacles.empty()
             ? "Drag in the water. Hover over any term to have it explained."
             : "Drag the water or an obstacle. Hover over any term to have it explained.";
}

void foot_line(const Desk& desk, std::string remark) {
  if (desk.session.awaits_kernels() || desk.awaits_sms())
    remark = "Compiling the kernels for that...";
  if (desk.since_copy && desk.since_copy->seconds() < 3)
    remark = "The command is on the clipboard.";
  if (!remark.empty()) {
    text(colour_of(Origin::kCompiler), remark);
  } else if (desk.projector || desk.water_alone) {
    say_resources(desk);
  } else {
    text(kQuietColour, hint_of(desk));
  }
  if (desk.pace.frames_per_second() == 0) return;
  const std::string pace = fmt::format("{:.2g} x real time, {:.0f} fps", desk.pace.real_time(),
                                       desk.pace.frames_per_second());
  ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::CalcTextSize(pace.c_str()).x - em(0.6F));
  text(colour_of(Origin::kMeasured), pace,
       "Simulated seconds in each real one, and pictures of the water in it. "
       "A slower setting fits fewer steps into a frame, and shows here.");
}

void draw_view_panel(Desk& desk) {
  const std::string remark = draw_overlays(desk);
  shade_rows(!desk.lab_is_open);
  lab_button(desk);
  if (desk.lab_is_open) {
    ImGui::AlignTextToFramePadding();
    say_step_time(desk);
    take_mouse(desk, ImGui::GetContentRegionAvail());
    return;
  }
  toolbar(desk);
  if (!desk.look.surface || desk.shows_errors()) draw_legend(legend_of(desk));
  const ImVec2 room = ImGui::GetContentRegionAvail();
  take_mouse(desk, {room.x, room.y - ImGui::GetTextLineHeightWithSpacing()});
  foot_line(desk, remark);
}

std::optional<Place> place_view_panel(const Desk& /*desk*/, Arrangement arrangement) {
  return Place{arrangement == Arrangement::kLab ? Area::kLeft : Area::kCentre};
}

}  // namespace

Legend legend_of(const Desk& desk) {
  return desk.shows_errors() ? error_legend() : legend_of(desk.session.model(), desk.look.paint);
}

Panel view_panel() {
  return {.title = "View", .place = place_view_panel, .draw = draw_view_panel, .bare = true};
}

}  // namespace spillway::app
