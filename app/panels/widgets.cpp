#include "app/panels/widgets.hpp"

#include <array>
#include <utility>

namespace spillway::app {

ImVec4 colour_of(Origin origin) {
  if (origin == Origin::kMeasured) return {0.55F, 0.9F, 0.62F, 1};
  if (origin == Origin::kCounted) return {0.86F, 0.68F, 1, 1};
  return origin == Origin::kCompiler ? ImVec4(0.98F, 0.8F, 0.42F, 1) : ImVec4(0.55F, 0.78F, 1, 1);
}

void tooltip(const char* help) {
  if (help == nullptr || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
  ImGui::TextUnformatted(help);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void text(const std::string& words, const char* help) {
  ImGui::TextUnformatted(words.c_str());
  tooltip(help);
}

void text(const ImVec4& colour, const std::string& words, const char* help) {
  ImGui::TextColored(colour, "%s", words.c_str());
  tooltip(help);
}

void wrapped(const ImVec4& colour, const std::string& words, const char* help) {
  ImGui::PushTextWrapPos();
  text(colour, words, help);
  ImGui::PopTextWrapPos();
}

void cell(const ImVec4& colour, const std::string& words, const char* help) {
  ImGui::TableNextColumn();
  text(colour, words, help);
}

void origin_tag(Origin origin) {
  constexpr std::array kWords = {"measured", "reported by the compiler", "calculated",
                                 "counted on the virtual GPU"};
  constexpr std::array kHelp = {
      "Figures in this colour were measured on this machine, just now.",
      "Figures in this colour come from the real compiler, which needs no GPU.",
      "Figures in this colour are worked out from the settings, the compiler's report and the "
      "card's limits.",
      "Figures in this colour were counted by the virtual GPU, which runs the real kernels on the "
      "CPU, warp by warp. They are never times."};
  const auto index = static_cast<std::size_t>(origin);
  text(colour_of(origin), kWords.at(index), kHelp.at(index));
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

CodeFont::CodeFont() { ImGui::PushFont(ImGui::GetIO().Fonts->Fonts.back(), 14); }
CodeFont::~CodeFont() { ImGui::PopFont(); }

Widgets& Widgets::narrow(float width) {
  next_width_ = em(width);
  return *this;
}

// Unless it is narrow, the label has the left column and the control the rest of the line.
float Widgets::label_row(const char* label, const char* help) {
  const float width = std::exchange(next_width_, 0);
  if (!std::string_view(label).starts_with("##")) {
    ImGui::AlignTextToFramePadding();
    text(label, help);
    ImGui::SameLine(width > 0 ? 0 : em(7.7F));
  }
  return width > 0 ? width : ImGui::GetContentRegionAvail().x;
}

bool Widgets::field(const char* label, const char* help, std::string& value) {
  ImGui::SetNextItemWidth(label_row(label, help));
  std::array<char, 4096> typed{};
  value.copy(typed.data(), typed.size() - 1);
  const bool entered = ImGui::InputText((std::string("##") + label).c_str(), typed.data(),
                                        typed.size(), ImGuiInputTextFlags_AutoSelectAll);
  if (entered) value = typed.data();
  note_control(label);
  tooltip(help);
  return ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Enter);
}

void Widgets::begin_frame() {
  facts_.clear();
  panels_.clear();
  controls_.clear();
  overflowing_.clear();
}

void Widgets::panel(const char* title, const Rect& place, const std::function<void()>& contents,
                    bool bare) {
  ImGui::SetNextWindowPos({place.min.x, place.min.y});
  ImGui::SetNextWindowSize({place.max.x - place.min.x, place.max.y - place.min.y});
  ImGuiWindowFlags flags = ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                           ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoFocusOnAppearing |
                           ImGuiWindowFlags_NoBringToFrontOnFocus;
  if (bare) {
    flags |= ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
             ImGuiWindowFlags_NoScrollWithMouse;
  }
  if (ImGui::Begin(title, nullptr, flags)) contents();
  if (!bare && (ImGui::GetScrollMaxY() > 0 || ImGui::GetScrollMaxX() > 0)) {
    overflowing_.emplace_back(title);
  }
  ImGui::End();
  panels_[title] = place;
}

void card(const char* title, ImVec2 place, ImVec2 pivot, const std::function<void()>& contents) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
  ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize;
  // Taking the focus would end a drag. A warning, for one, can appear while a slider is moving.
  if (ImGui::IsAnyItemActive()) flags |= ImGuiWindowFlags_NoFocusOnAppearing;
  if (ImGui::Begin(title, nullptr, flags)) contents();
  ImGui::End();
}

std::optional<float> Widgets::splitter(const char* name, float x, float height) {
  const ImVec2 size(em(0.4F), std::max(height, 1.0F));
  ImGui::SetNextWindowPos({x - size.x / 2, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(1, 1));
  ImGui::Begin(
      name, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  ImGui::InvisibleButton(name, size);
  note_control(name);
  const bool is_held = ImGui::IsItemActive();
  if (is_held || ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::End();
  ImGui::PopStyleVar(2);
  return is_held ? std::optional(ImGui::GetMousePos().x) : std::nullopt;
}

bool Widgets::toggle(const char* label, const char* help, bool is_on) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetStyleColorVec4(is_on ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
  const bool pressed = button(label, help);
  ImGui::PopStyleColor();
  return pressed;
}

bool Widgets::slider(const char* label, const char* help, double& value, double low, double high,
                     const std::string& shown) {
  ImGui::SetNextItemWidth(label_row(label, help));
  std::string format;  // ImGui takes the text as printf would
  for (const char letter : shown) format.append(letter == '%' ? 2 : 1, letter);
  const bool moved = ImGui::SliderScalar(
      (std::string("##") + label).c_str(), ImGuiDataType_Double, &value, &low, &high,
      format.c_str(), ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  note_control(label);
  if (!ImGui::IsItemActive()) tooltip(help);
  return moved;
}

void Widgets::note_control(const std::string& name) {
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  controls_[name] = {{min.x, min.y}, {max.x, max.y}};
}

bool Widgets::button(const std::string& label, const char* help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  note_control(label);
  tooltip(help);
  return pressed;
}

void Widgets::checkbox(const char* label, const char* help, bool& value) {
  ImGui::Checkbox(label, &value);
  note_control(label);
  tooltip(help);
}

std::optional<std::size_t> Widgets::list(const char* label, const std::string& shown,
                                         std::span<const std::string> items,
                                         std::span<const char* const> item_help) {
  std::optional<std::size_t> picked;
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (ImGui::Selectable(items[k].c_str(), items[k] == shown)) picked = k;
    note_control(std::string(label) + "/" + items[k]);
    if (k < item_help.size()) tooltip(item_help[k]);
  }
  ImGui::EndCombo();
  return picked;
}

std::optional<std::size_t> Widgets::choice(const char* label, const char* help,
                                           const std::string& shown,
                                           std::span<const std::string> items,
                                           std::span<const char* const> item_help) {
  ImGui::SetNextItemWidth(label_row(label, help));
  if (ImGui::BeginCombo((std::string("##") + label).c_str(), shown.c_str(),
                        ImGuiComboFlags_HeightLargest)) {
    return list(label, shown, items, item_help);
  }
  note_control(label);
  tooltip(help);
  return std::nullopt;
}

std::optional<std::string> Widgets::entry(const char* label, const char* help,
                                          const std::string& shown,
                                          std::span<const std::string> presets) {
  const float width = label_row(label, help);
  std::optional<std::string> entered;
  std::array<char, 32> typed{};
  shown.copy(typed.data(), typed.size() - 1);
  ImGui::PushID(label);
  ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight());
  if (ImGui::InputText("##typed", typed.data(), typed.size(),
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll |
                           ImGuiInputTextFlags_CharsNoBlank)) {
    entered = typed.data();
  }
  note_control(label);
  tooltip(help);

  ImGui::SameLine(0, 0);
  if (ImGui::BeginCombo("##presets", "",
                        ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft |
                            ImGuiComboFlags_HeightLargest)) {
    if (const auto picked = list(label, shown, presets, {})) entered = presets[*picked];
  } else {
    note_control(std::string(label) + " presets");
    tooltip("Pick a common value, or type any other and press Enter.");
  }
  ImGui::PopID();
  return entered;
}

}  // namespace spillway::app
