#include "app/panels/window/gui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <algorithm>

#include "base/embedded.hpp"

namespace spillway {

std::span<const EmbeddedFile> embedded_fonts();

namespace app {
namespace {

constexpr ImVec2 kSmallestLayout = {1280, 720};
constexpr ImVec2 kProjectorLayout = {930, 500};

void apply_style(float scale) {
  ImGuiStyle style;
  ImGui::StyleColorsDark(&style);
  style.FontSizeBase = 15;
  style.WindowPadding = {9, 7};
  style.ItemSpacing = {7, 4};
  style.CellPadding = {5, 1.5F};
  style.FrameRounding = 3;
  style.PopupRounding = 3;
  style.Colors[ImGuiCol_WindowBg] = {0.11F, 0.125F, 0.15F, 1};
  style.Colors[ImGuiCol_PopupBg] = {0.15F, 0.17F, 0.21F, 1};
  style.Colors[ImGuiCol_Border] = {0.22F, 0.25F, 0.3F, 1};
  style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive] = {0.15F, 0.21F, 0.3F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.62F, 0.66F, 0.72F, 1};
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
  ImGui::GetStyle() = style;
}

}  // namespace

Gui::Gui(const render::Surface& surface, std::optional<float> scale)
    : surface_(surface), wanted_scale_(scale) {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  for (const EmbeddedFile& font : embedded_fonts()) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    // ImGui only reads it.
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.text.begin()),
                                   static_cast<int>(font.text.size()), 0, &config);
  }
  if (surface.window() != nullptr) ImGui_ImplGlfw_InitForOpenGL(surface.window(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  if (surface_.window() != nullptr) ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

float Gui::begin_frame(bool projector, float extra_width) {
  ImGuiIO& io = ImGui::GetIO();
  ImGui_ImplOpenGL3_NewFrame();
  float monitor_scale = 1;
  if (surface_.window() != nullptr) {
    ImGui_ImplGlfw_NewFrame();
    monitor_scale = ImGui_ImplGlfw_GetContentScaleForWindow(surface_.window());
  } else {
    const glm::vec2 size(surface_.pixels());
    io.DisplaySize = {size.x, size.y};
  }
  const ImVec2 layout = projector ? kProjectorLayout : kSmallestLayout;
  const float fitting =
      std::min(io.DisplaySize.x / (layout.x + extra_width), io.DisplaySize.y / layout.y);
  const float wanted = projector ? fitting : wanted_scale_.value_or(monitor_scale);
  const float scale = std::max(std::min(wanted, fitting), 0.5F);
  if (scale != scale_) apply_style(scale);
  scale_ = scale;
  ImGui::NewFrame();
  return scale;
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace app
}  // namespace spillway
