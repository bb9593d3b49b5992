// The row of buttons over the water, and the menu that one of them opens.
#include <cmath>

#include "app/panels/panels.hpp"
#include "app/panels/view_words.hpp"
#include "base/text.hpp"
#include "device/runtime/device.hpp"

namespace spillway::app {
namespace {

void choose_tool(Desk& desk) {
  constexpr std::array kHelp = {
      "Drag in the water to gather it and carry it along, or drag a body or an obstacle. Key: 1",
      "Drag in the water to drive it away, or drag a body or an obstacle. Key: 2",
      "Click a particle to see its neighbours, and the particles that it tests in vain. Key: 3",
      "Drag anywhere to move the camera. Key: 4"};
  for (std::size_t k = 0; k < kToolNames.size(); ++k) {
    if (desk.ui.toggle(kToolNames.at(k), kHelp.at(k), desk.tool == static_cast<Tool>(k)))
      desk.tool = static_cast<Tool>(k);
    ImGui::SameLine(0, em(k + 1 < kToolNames.size() ? 0.1F : 0.7F));
  }
}

void choose_view(Desk& desk) {
  constexpr std::array kHelp = {
      "A surface, as real water would look. Key: P",
      "How fast each particle moves.",
      "Pressure above the air's.",
      "The water is slightly compressible: its pressure follows from its density.",
      "The block of threads that computes each particle's forces. Without a GPU it is calculated.",
      "The warp of 32 threads that computes each particle's forces. Without a GPU it is "
      "calculated.",
      "The multiprocessor that ran the block.",
      "Where each particle lies in the arrays. Without a GPU it is calculated.",
      "How many other particles act on each particle."};
  std::vector<std::size_t> views;
  std::vector<std::string> names;
  std::vector<const char*> help;
  for (std::size_t view = 0; view < kViewNames.size(); ++view) {
    if (!desk.can_show(view)) continue;
    views.push_back(view);
    names.emplace_back(kViewNames.at(view));
    help.push_back(kHelp.at(view));
  }
  if (const auto picked = desk.ui.narrow(7).choice(
          "Colour by", "Water, or particles and what their colours show. Keys: P, K",
          std::string(kViewNames.at(desk.look.view())), names, help))
    desk.show(views[*picked]);
}

void drop_menu(Desk& desk) {
  if (desk.ui.button(
          "Drop",
          "Drops a ball, a crate or a boat into the water. Drag it to pick it up. Keys: 5, 6, 7"))
    ImGui::OpenPopup("drop");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
  if (!ImGui::BeginPopup("drop")) return;
  constexpr std::array kLabels = {"A ball", "A crate", "A boat"};
  for (std::size_t k = 0; k < kLabels.size(); ++k) {
    if (!desk.ui.button(kLabels.at(k), nullptr)) continue;
    desk.session.drop(static_cast<DropShape>(k));
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void tune_physics(Desk& desk) {
  Tuning& tuning = desk.session.tuning;
  const Scene& scene = desk.session.scene();
  for (int axis = 0; axis < scene.dimension - 1 && can_tilt(scene); ++axis) {
    double& tilt = tuning.tilt[axis];
    if (desk.ui.slider(axis == 0 ? "Tilt" : "Tilt across",
                       "Turns gravity. Keys: left, right and down", tilt, -kSteepestTilt,
                       kSteepestTilt, fmt::format("{:.0f} degrees", tilt)))
      tilt = std::round(tilt);
  }
  // The slider's position is the cube root, which leaves room for low viscosities.
  const double most = std::max(thickest_viscosity(desk.session.model()), scene.kinematic_viscosity);
  const double nu = tuning.viscosity.value_or(scene.kinematic_viscosity);
  double position = std::cbrt(nu / most);
  if (desk.ui.slider(
          "Viscosity",
          "Kinematic viscosity, beside the scene's artificial one. A high viscosity needs "
          "shorter steps.",
          position, 0, 1, fmt::format("{:.2g} m^2/s", nu)))
    tuning.viscosity = most * std::pow(position, 3);
  double& speed = desk.pace.speed;
  desk.ui.slider("Speed", "The pace to aim for, against real time.", speed, 0.02, 1,
                 fmt::format("{:.2f} x real time", speed));
}

void choose_cut(Desk& desk) {
  if (desk.session.scene().dimension == 2) return;
  std::optional<Cut>& cut = desk.look.cut;
  const std::vector<std::string> names = {"none", "x", "y", "z"};
  if (const auto picked =
          desk.ui.choice("Cut", "Leaves out the water on one side of a plane. Key: X",
                         names.at(cut ? cut->axis + 1 : 0), names))
    cut = *picked == 0 ? std::nullopt : std::optional(Cut{static_cast<int>(*picked) - 1});
  if (!cut) return;
  double at = cut->at;
  desk.ui.slider("Cut at", "Where the plane lies, across the tank.", at, 0, 1,
                 fmt::format("{:.0f}%", 100 * at));
  cut->at = static_cast<float>(at);
}

void more_menu(Desk& desk) {
  if (desk.ui.button("Tilt, cut, more",
                     "Gravity, viscosity, slow motion, a cutting plane, the grid's cells."))
    ImGui::OpenPopup("more");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
  ImGui::SetNextWindowSize({em(19), 0});
  if (!ImGui::BeginPopup("more")) return;
  tune_physics(desk);
  choose_cut(desk);
  desk.ui.checkbox("Show the cells", "The grid that particles are sorted into. Key: G",
                   desk.look.cells);
  desk.ui.checkbox("Projector", "Fewer panels, and text as large as fits. Key: B", desk.projector);
  if (desk.ui.button("Copy as command",
                     "Copies the command that opens the window as it is now. Key: Ctrl+C")) {
    copy_as_command(desk);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace

std::string command_of(const Desk& desk) {
  const Session& session = desk.session;
  std::vector<std::string> words = scene_words(session.scene());
  words.insert(words.begin(), "spillway");
  if (session.backend() != default_backend())
    words.insert(words.end(), {"--backend", std::string(name(session.backend()))});
  if (session.card().arch != gpu::default_card().arch)
    words.insert(words.end(), {"--arch", session.card().arch_name()});
  const VirtualGpuSettings& virtual_gpu = session.settings().virtual_gpu;
  if (virtual_gpu.seed != 0)
    words.insert(words.end(), {"--seed", std::to_string(virtual_gpu.seed)});
  if (!virtual_gpu.checks) words.emplace_back("--no-checks");
  std::ranges::copy(flag_words(session.settings()), std::back_inserter(words));
  std::ranges::copy(view_words(desk.look, desk.camera, session.tuning, session.model()),
                    std::back_inserter(words));
  if (desk.lab_is_open) words.emplace_back("--lab");
  return shell_line(words);
}

void copy_as_command(Desk& desk) {
  ImGui::SetClipboardText(command_of(desk).c_str());
  desk.since_copy.emplace();
}

void toolbar(Desk& desk) {
  choose_tool(desk);
  choose_view(desk);
  ImGui::SameLine();
  drop_menu(desk);
  ImGui::SameLine();
  more_menu(desk);
  ImGui::SameLine();
  if (desk.ui.button("Help", "The keys, the mouse, and a short tour. Key: H"))
    desk.shows_help = !desk.shows_help;
}

}  // namespace spillway::app
