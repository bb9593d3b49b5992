// The few kinds of control that the panels are made of. Each takes its tooltip, so none lacks one,
// and notes where it was drawn, so a script can find it.
#pragma once

#include <imgui.h>

#include <array>
#include <functional>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace spillway::app {

struct Rect {
  glm::vec2 min{};
  glm::vec2 max{};
};

// Where a figure comes from. Each has its colour, throughout the window.
enum class Origin : std::uint8_t { kMeasured, kCompiler, kCalculated, kCounted };
constexpr std::array kOrigins = {Origin::kMeasured, Origin::kCounted, Origin::kCompiler,
                                 Origin::kCalculated};
ImVec4 colour_of(Origin origin);
constexpr ImVec4 kPlainColour = {1, 1, 1, 1};
constexpr ImVec4 kAlarmColour = {1.0F, 0.45F, 0.42F, 1};
constexpr ImVec4 kQuietColour = {0.62F, 0.66F, 0.72F, 1};

void tooltip(const char* help);  // for the last item
void text(const std::string& words, const char* help = nullptr);
void text(const ImVec4& colour, const std::string& words, const char* help = nullptr);
void wrapped(const ImVec4& colour, const std::string& words, const char* help = nullptr);
void cell(const ImVec4& colour, const std::string& words,
          const char* help = nullptr);  // of a table
void origin_tag(Origin origin);

// A panel that floats over the others, as large as its contents. `pivot` is where `place` lies on
// it.
void card(const char* title, ImVec2 place, ImVec2 pivot, const std::function<void()>& contents);

// 1234567 -> "1,234,567"
std::string grouped(std::int64_t number);

// While one exists, text is in the font for code.
struct CodeFont {
  CodeFont();
  CodeFont(const CodeFont&) = delete;
  CodeFont& operator=(const CodeFont&) = delete;
  ~CodeFont();
};

// A length in heights of the font, which follow the window's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

class Widgets {
 public:
  void begin_frame();
  // A panel fixed in place. A bare one has no title and no background.
  void panel(const char* title, const Rect& place, const std::function<void()>& contents,
             bool bare = false);

  // An upright edge from the screen's top. Returns where it is dragged to.
  std::optional<float> splitter(const char* name, float x, float height);

  bool button(const std::string& label, const char* help, bool enabled = true);
  bool toggle(const char* label, const char* help, bool is_on);
  // Returns true when it has been moved.
  bool slider(const char* label, const char* help, double& value, double low, double high,
              const std::string& shown);
  void checkbox(const char* label, const char* help, bool& value);
  // Returns the index of an item when it is picked.
  std::optional<std::size_t> choice(const char* label, const char* help, const std::string& shown,
                                    std::span<const std::string> items,
                                    std::span<const char* const> item_help = {});
  // A value that can be typed or picked. Returns it when it is entered.
  std::optional<std::string> entry(const char* label, const char* help, const std::string& shown,
                                   std::span<const std::string> presets);

  // Any text. Returns true when Enter is pressed.
  bool field(const char* label, const char* help, std::string& value);
  // The next choice, entry or field is this many font heights wide, right after its label. A label
  // that starts with "##" is not shown.
  Widgets& narrow(float width);

  // For what is drawn by hand: the last item's place, or a figure, for a script to find.
  void note_control(const std::string& name);
  void note_point(const std::string& name, ImVec2 at) {
    controls_[name] = {{at.x, at.y}, {at.x, at.y}};
  }
  using Fact = std::variant<double, std::string>;
  void note_fact(const std::string& name, Fact fact) { facts_[name] = std::move(fact); }

  [[nodiscard]] const std::map<std::string, Fact>& facts() const { return facts_; }
  [[nodiscard]] const std::map<std::string, Rect>& panels() const { return panels_; }
  [[nodiscard]] const std::map<std::string, Rect>& controls() const { return controls_; }
  [[nodiscard]] const std::vector<std::string>& overflowing() const { return overflowing_; }

 private:
  // Returns the width of the control that follows.
  float label_row(const char* label, const char* help);
  std::optional<std::size_t> list(const char* label, const std::string& shown,
                                  std::span<const std::string> items,
                                  std::span<const char* const> item_help);

  float next_width_ = 0;
  std::map<std::string, Fact> facts_;
  std::map<std::string, Rect> panels_;
  std::map<std::string, Rect> controls_;
  std::vector<std::string> overflowing_;  // panels that have to scroll
};

}  // namespace spillway::app
