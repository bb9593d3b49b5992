// The keyboard, and the overlay that lists it. One table serves both.
#include <algorithm>

#include "app/panels/panels.hpp"

namespace spillway::app {
namespace {

struct Shortcut {
  ImGuiKeyChord key;
  const char* name;  // null: it is listed with the one before
  const char* help;
  void (*act)(Desk&);
  bool repeats = false;
};

void turn_scene(Desk& desk, int by) {
  const std::vector<std::string> names = built_in_scenes();
  const auto now = std::ranges::find(names, desk.session.scene().name) - names.begin();
  open_built_in(desk, names[(now + by + std::ssize(names)) % std::ssize(names)]);
}

void next_colouring(Desk& desk) {
  std::size_t view = desk.look.view() % (kViewNames.size() - 1) + 1;
  if (!desk.can_show(view)) ++view;
  desk.show(view);
}

void tilt(Desk& desk, double degrees) {
  double& now = desk.session.tuning.tilt.x;
  if (can_tilt(desk.session.scene()))
    now = std::clamp(now + degrees, -kSteepestTilt, kSteepestTilt);
}

void flip(bool& value) { value = !value; }

constexpr auto kShortcuts = std::to_array<Shortcut>({
    {ImGuiKey_Space, "Space", "Pause or play", [](Desk& d) { flip(d.session.paused); }},
    {ImGuiKey_Period, ".", "One step", [](Desk& d) { d.session.step_once(); }, true},
    {ImGuiKey_R, "R", "Reset the water", [](Desk& d) { d.session.restart(); }},
    {ImGuiKey_LeftBracket, "[  ]", "Previous or next scene", [](Desk& d) { turn_scene(d, -1); }},
    {ImGuiKey_RightBracket, nullptr, nullptr, [](Desk& d) { turn_scene(d, 1); }},
    {ImGuiKey_1, "1 2 3 4", "Pull, push, pick, turn", [](Desk& d) { d.tool = Tool::kPull; }},
    {ImGuiKey_2, nullptr, nullptr, [](Desk& d) { d.tool = Tool::kPush; }},
    {ImGuiKey_3, nullptr, nullptr, [](Desk& d) { d.tool = Tool::kPick; }},
    {ImGuiKey_4, nullptr, nullptr, [](Desk& d) { d.tool = Tool::kTurn; }},
    {ImGuiKey_5, "5 6 7", "Drop a ball, a crate, a boat",
     [](Desk& d) { d.session.drop(DropShape::kBall); }},
    {ImGuiKey_6, nullptr, nullptr, [](Desk& d) { d.session.drop(DropShape::kCrate); }},
    {ImGuiKey_7, nullptr, nullptr, [](Desk& d) { d.session.drop(DropShape::kBoat); }},
    {ImGuiKey_LeftArrow, "Left, right", "Tilt the tank", [](Desk& d) { tilt(d, -3); }, true},
    {ImGuiKey_RightArrow, nullptr, nullptr, [](Desk& d) { tilt(d, 3); }, true},
    {ImGuiKey_DownArrow, "Down", "Level it", [](Desk& d) { d.session.tuning.tilt = {}; }},
    {ImGuiKey_P, "P", "Particles or water",
     [](Desk& d) { d.show(d.look.surface ? 1 + static_cast<std::size_t>(d.look.paint) : 0); }},
    {ImGuiKey_K, "K", "Next colouring", next_colouring},
    {ImGuiKey_G, "G", "The grid's cells", [](Desk& d) { flip(d.look.cells); }},
    {ImGuiKey_X, "X", "Cut the water open",
     [](Desk& d) { d.look.cut = d.look.cut ? std::nullopt : std::optional(Cut{}); }},
    {ImGuiKey_F, "F", "Fit the view", [](Desk& d) { d.frame_tank(); }},
    {ImGuiKey_M, "M", "The water alone", [](Desk& d) { flip(d.water_alone); }},
    {ImGuiKey_B, "B", "Big text, for a projector", [](Desk& d) { flip(d.projector); }},
    {ImGuiKey_L, "L", "The kernel lab", [](Desk& d) { flip(d.lab_is_open); }},
    {ImGuiKey_V, "V", "Validate one step", [](Desk& d) { d.validation.start(d.session); }},
    {ImGuiKey_C, "C", "Save a checkpoint", [](Desk& d) { d.session.save_checkpoint(); }},
    {ImGuiMod_Ctrl | ImGuiKey_C, "Ctrl+C", "Copy as a command", copy_as_command},
    {ImGuiKey_F12, "F12", "Save a screenshot", [](Desk& d) { d.requests.screenshot = true; }},
    {ImGuiKey_H, "H, F1", "This help", [](Desk& d) { flip(d.shows_help); }},
    {ImGuiKey_F1, nullptr, nullptr, [](Desk& d) { flip(d.shows_help); }},
    {ImGuiKey_Escape, "Esc", "Close it; drop a picked particle",
     [](Desk& d) {
       if (!std::exchange(d.shows_help, false)) d.pick.clear();
     }},
    {ImGuiMod_Ctrl | ImGuiKey_Q, "Ctrl+Q", "Quit", [](Desk& d) { d.requests.quit = true; }},
});

constexpr std::array<std::pair<const char*, const char*>, 7> kMouse = {
    {{"Drag", "Use the chosen tool"},
     {"An obstacle", "Drag it; with Shift, lift it"},
     {"A floating body", "Pick it up; with Shift, slide it"},
     {"Beside the tank", "Drag to turn the view"},
     {"Right-drag", "Move the view"},
     {"Scroll", "Zoom"},
     {"Drop a file", "Open that scene"}}};

}  // namespace

void read_keys(Desk& desk) {
  const ImGuiIO& io = ImGui::GetIO();
  for (const Shortcut& shortcut : kShortcuts) {
    const auto key = static_cast<ImGuiKey>(shortcut.key & ~ImGuiMod_Ctrl);
    if (io.WantTextInput && key != ImGuiKey_F12 && shortcut.key != (ImGuiMod_Ctrl | ImGuiKey_Q))
      continue;
    if (io.KeyCtrl == (key != shortcut.key) && ImGui::IsKeyPressed(key, shortcut.repeats))
      shortcut.act(desk);
  }
}

void help_overlay(Desk& desk) {
  if (!desk.shows_help) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  card("Help", {screen.x / 2, screen.y / 2}, {0.5F, 0.5F}, [&] {
    if (ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingFixedFit)) {
      const auto row = [](const char* name, const char* help) {
        ImGui::TableNextColumn();
        text(colour_of(Origin::kCompiler), name);
        ImGui::TableNextColumn();
        text(fmt::format("{}      ", help));
      };
      for (const auto& [name, help] : kMouse) row(name, help);
      for (const Shortcut& shortcut : kShortcuts) {
        if (shortcut.name != nullptr) row(shortcut.name, shortcut.help);
      }
      ImGui::EndTable();
    }
    text(kQuietColour, "Hover over any term to have it explained.");
    if (desk.ui.button("Take the tour", "Change the block size, break the launch, and fix it.")) {
      desk.tour = TourStep::kChange;
      desk.shows_help = desk.lab_is_open = desk.water_alone = false;
    }
    ImGui::SameLine();
    if (desk.ui.button("Close", nullptr)) desk.shows_help = false;
  });
}

}  // namespace spillway::app
