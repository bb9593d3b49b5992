// What is simulated, and on what.
#include <cmath>
#include <filesystem>

#include "app/panels/panels.hpp"
#include "sim/cpu/cpu_solver.hpp"

namespace spillway::app {
namespace {

void say_backend(const Session& session) {
  if (session.on_gpu()) {
    text("GPU: " + session.card().name,
         "The water runs on this card, in the kernels listed under Resources.");
    return;
  }
  if (session.backend() == Backend::kVirtual) {
    text(colour_of(Origin::kCounted),
         "Running on the virtual GPU, as " + session.card().arch_name(),
         "The real kernels move the water, but the CPU runs them, warp by warp. That is slow, and "
         "says nothing about a card's speed. --arch chooses the card that it behaves as.");
    return;
  }
  static const int kThreads = cpu::thread_count();
  text(colour_of(Origin::kCompiler),
       fmt::format("Running on the CPU ({}), not a GPU", session.backend() == Backend::kCpu
                                                             ? fmt::format("{} threads", kThreads)
                                                             : "reference"),
       "The switches under Launch do not change the CPU's speed. They do recompile the real GPU "
       "kernels for the chosen card, and the virtual GPU runs steps of those: see Counts. "
       "'spillway doctor' says whether this machine has a usable GPU.");
}

void choose_scene(Desk& desk) {
  Session& session = desk.session;
  const std::vector<std::string> names = built_in_scenes();
  if (const auto picked =
          desk.ui.choice("Scene", "The tank, the water and the obstacles.",
                         std::filesystem::path(session.scene().name).filename(), names)) {
    open_built_in(desk, names[*picked]);
  }

  std::vector<std::string> counts = {"400", "1600", "6400", "25k", "100k"};
  if (session.on_gpu()) counts.insert(counts.end(), {"400k", "1M", "4M", "16M"});
  if (const auto count = desk.ui.entry(
          "Particles", "Fluid particles. The same scene starts again, finer or coarser.",
          grouped(session.model().fluid_count), counts)) {
    session.attempt([&] {
      std::string digits = *count;
      if (digits.find_first_not_of("0123456789,") == std::string::npos) std::erase(digits, ',');
      session.resize(parse_particle_count(digits));
    });
  }
}

// Along the slider's foot: a mark for each SM, lit if the force kernel has a block for it.
void draw_sms(int used, int count) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float pitch = (high.x - low.x) / static_cast<float>(count);
  for (int sm = 0; sm < count; ++sm) {
    const float x = low.x + pitch * static_cast<float>(sm);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {x, high.y - em(0.2F)}, {x + (pitch < 4 ? pitch : pitch - 1), high.y + em(0.1F)},
        sm < used ? ImGui::GetColorU32(colour_of(Origin::kCalculated))
                  : ImGui::GetColorU32(ImGuiCol_Border));
  }
}

void slide_size(Desk& desk) {
  Session& session = desk.session;
  const std::int64_t blocks = session.plan().force_launch().blocks;
  const int sms = session.card().sm_count;
  const auto used = static_cast<int>(std::min<std::int64_t>(blocks, sms));
  // Small scenes open while the slider moves, and large ones when it is let go.
  const double most_live = session.on_gpu() ? 500'000 : 20'000;
  const bool waits = desk.slid_size > most_live;
  double size = std::log(desk.slid_size.value_or(static_cast<double>(session.model().fluid_count)));
  const bool moved =
      desk.ui.narrow(ImGui::GetContentRegionAvail().x / em(1))
          .slider(
              "##Size",
              "From 400 particles to the most that fit in memory. The marks are the card's SMs: "
              "those that are lit have a block to run.",
              size, std::log(400), std::log(std::max<std::int64_t>(session.most_particles(), 800)),
              waits ? fmt::format("{} particles", grouped(std::llround(desk.slid_size.value_or(0))))
                    : fmt::format("{} block{}, on {} of {} SMs", grouped(blocks),
                                  blocks == 1 ? "" : "s", used, sms));
  if (moved) desk.slid_size = std::exp(size);
  if (desk.slid_size && (*desk.slid_size > most_live ? !ImGui::IsItemActive() : moved))
    session.resize(std::llround(*desk.slid_size));
  if (!ImGui::IsItemActive()) desk.slid_size.reset();
  draw_sms(used, sms);
}

void choose_pace(Desk& desk) {
  const std::vector<std::string> presets = {"auto", "1", "5", "20", "100", "500"};
  const std::optional<int> chosen = desk.pace.chosen_steps;
  if (const auto steps = desk.ui.entry(
          "Steps a frame",
          "Time steps between two pictures. 'auto' keeps up with real time as long as "
          "the window stays responsive. With a fixed number, a slower setting shows as a longer "
          "frame.",
          number_or(chosen, "auto"), presets)) {
    desk.session.attempt([&] {
      desk.pace.chosen_steps = std::nullopt;
      if (*steps != "auto") {
        desk.pace.chosen_steps =
            parse_int(*steps, 1, 10000, "Steps a frame takes 'auto' or a number from 1 to 10000");
      }
    });
  }
}

void draw_water_panel(Desk& desk) {
  Session& session = desk.session;
  say_backend(session);
  choose_scene(desk);
  slide_size(desk);
  choose_pace(desk);

  if (desk.ui.button(session.paused ? "Play" : "Pause", "Hold or release the water. Key: Space")) {
    session.paused = !session.paused;
  }
  ImGui::SameLine();
  if (desk.ui.button("Step", "Take one time step. Key: full stop")) session.step_once();
  ImGui::SameLine();
  if (desk.ui.button("Reset", "Put the water back where it started. Key: R")) session.restart();
  ImGui::SameLine();
  if (desk.ui.button("Fit", "Put the camera back. Key: F")) desk.frame_tank();
  ImGui::SameLine();
  desk.ui.checkbox("Replay", "Start again once the water has had time to settle.", session.replay);

  const Progress progress = session.progress();
  text(colour_of(Origin::kMeasured),
       session.opening()
           ? "Opening the scene..."
           : fmt::format("t = {:.3f} s, step {}", progress.time, grouped(progress.step)),
       "Simulated time. A step lasts about as long as sound takes to cross a particle.");
  const Model& model = session.model();
  const std::string help = fmt::format(
      "Walls are made of particles too, which are not drawn. Water that goes over an open tank's "
      "rim is removed, and has escaped. The sound speed is {:.4g} m/s, and the smoothing length "
      "is {:.4g} m.",
      model.sound_speed, model.smoothing_length);
  text(kQuietColour,
       fmt::format("{} wall particles, {} escaped", grouped(model.wall_count),
                   grouped(progress.escaped)),
       help.c_str());
}

std::optional<Place> place_water_panel(const Desk& /*desk*/, Arrangement arrangement) {
  if (arrangement == Arrangement::kWaterAlone) return std::nullopt;
  return Place{Area::kLeft, 217};
}

}  // namespace

// At its own size, the benchmark scene would take the CPU most of a second a frame.
Scene fluent_scene(Scene scene, Backend backend) {
  const std::int64_t most = backend == Backend::kVirtual ? 1000 : 10000;
  if (backend != Backend::kGpu && make_model(scene).fluid_count > most)
    scene.spacing = spacing_for(scene, most);
  return scene;
}

void open_built_in(Desk& desk, const std::string& name) {
  desk.session.open(
      [name, backend = desk.session.backend()] { return fluent_scene(load_scene(name), backend); });
}

Panel water_panel() { return {"Water", place_water_panel, draw_water_panel}; }

}  // namespace spillway::app
