// The switches, and the grid that they lead to.
#include <array>

#include "app/panels/panels.hpp"
#include "device/compile/architectures.hpp"

namespace spillway::app {
namespace {

template <class Enum, std::size_t Count>
void choose_name(Desk& desk, const char* label, const char* help, Enum Settings::* field,
                 const std::array<std::string_view, Count>& names,
                 const std::array<const char*, Count>& item_help) {
  Settings settings = desk.session.settings();
  std::string shown(name(settings.*field));
  if (settings.*field == Enum::kAuto) {
    shown += fmt::format(" ({})", name(desk.session.plan().chosen.*field));
  }
  const std::vector<std::string> items(names.begin(), names.end());
  if (const auto picked = desk.ui.choice(label, help, shown, items, item_help)) {
    settings.*field = static_cast<Enum>(*picked);
    settings.rung.clear();  // these two switches choose the rung
    desk.session.change(settings);
  }
}

template <class Value>
void enter_number(Desk& desk, const char* label, const char* help, Value Settings::* field,
                  Value (*parse)(std::string_view), const std::vector<std::string>& presets) {
  Settings settings = desk.session.settings();
  const std::optional<int> value = settings.*field;
  if (const auto typed = desk.ui.entry(label, help, number_or(value, presets.front()), presets)) {
    desk.session.attempt([&] {
      settings.*field = parse(*typed);
      desk.session.change(settings);
    });
  }
}

void choose_card(Desk& desk) {
  std::vector<const gpu::Card*> cards;
  std::vector<std::string> names;
  for (const gpu::Card& card : gpu::known_cards()) {
    if (!gpu::can_compile_for(card.arch)) continue;
    cards.push_back(&card);
    names.push_back(card.name);
  }
  if (const auto picked =
          desk.ui.choice("Card", "The card to compile for. The virtual GPU behaves as this one.",
                         desk.session.card().name, names)) {
    desk.session.choose_card(*cards[*picked]);
  }
}

// Settings that only the lab can change are still mentioned when it is closed.
std::string lab_settings(const Settings& settings) {
  const bool unusual =
      settings.cap_method != Settings{}.cap_method || settings.extra_shared_bytes > 0;
  if (settings.debug) return ", with -G";
  if (settings.kernels) return ", edited";
  return unusual ? ", see the lab" : "";
}

void show_grid(const Session& session) {
  const gpu::Launch& launch = session.plan().force_launch();
  const std::int64_t warps = divide_up(launch.threads, gpu::kWarpSize);
  const std::int64_t idle = warps * gpu::kWarpSize - launch.threads;
  const ImVec4 colour = colour_of(Origin::kCalculated);
  ImGui::Separator();
  text(colour, fmt::format("{}<<<{}, {}>>>", launch.kernel, launch.blocks, launch.threads),
       "The launch of the kernel that does most of the work, as CUDA writes it: "
       "kernel<<<blocks, threads in each>>>. Its source is in kernels/.");
  text(colour,
       fmt::format("{} block{} of {} warp{}{}", grouped(launch.blocks),
                   launch.blocks == 1 ? "" : "s", warps, warps == 1 ? "" : "s",
                   idle > 0 ? fmt::format(", {} lanes idle", idle) : ""),
       "The grid is all the blocks of a launch. Threads run in warps of 32 lanes, so a block that "
       "is no multiple of 32 leaves part of its last warp idle.");
  if (session.compiling()) {
    text(colour_of(Origin::kCompiler),
         session.trying() ? "Trying the edited kernels..." : "Compiling the new setting...",
         "The old kernels keep the water moving until the new ones are ready.");
  } else {
    text(colour_of(Origin::kMeasured),
         fmt::format("Compiled for {} in {:.2f} s{}", session.card().arch_name(),
                     session.program()->compile_seconds, lab_settings(session.plan().asked)),
         "NVRTC compiles the kernels while the program runs. Each variant is compiled once.");
  }
}

void draw_launch_panel(Desk& desk) {
  enter_number(desk, "Block size",
               "Threads in a block. A block runs on one SM, and its threads can share memory and "
               "wait for each other. Any number is tried, legal or not.",
               &Settings::block_size, parse_block_size,
               {"auto", "1", "32", "33", "64", "128", "256", "400", "512", "1024", "2048"});
  enter_number(desk, "Register cap",
               "The most registers that the compiler may give a thread (--maxrregcount). Fewer "
               "registers let more warps fit on an SM; values that no longer fit spill to memory.",
               &Settings::max_registers, parse_max_registers,
               {"none", "24", "32", "40", "48", "64", "96", "128", "168", "255"});
  choose_name(
      desk, "Memory",
      "Where the kernels read their neighbours from. Switching keeps the water as it is.",
      &Settings::memory, kMemoryNames,
      {"Shared for all pairs, else global.", "The GPU's own memory, through its caches.",
       "Each block copies tiles of neighbours into its fast on-chip memory. If one block "
       "holds the whole scene, the state stays there for many steps.",
       "The GPU's own memory, read through a texture object.",
       "The particles live in the host's memory, and the kernels reach across the PCIe bus.",
       "The particles stay on the GPU; only the picture is written straight to the host's "
       "memory."});
  choose_name(
      desk, "Neighbours", "How a particle finds the particles near enough to act on it.",
      &Settings::neighbors, kNeighborsNames,
      {"The fastest that fits, for this many particles and this memory.",
       "Test every particle. The work grows with the square of the count.",
       "Sort the particles into cells, and test only nearby cells.",
       "Keep a list of each particle's neighbours, and rebuild it only when they have moved."});
  enter_number(desk, "Neighbour batch",
               "Neighbours that a thread loads before it uses any. Each needs 6 to 8 registers. "
               "Try 32 with a block of 400 threads, and watch the launch fail.",
               &Settings::neighbor_batch, parse_neighbor_batch,
               {"1", "2", "4", "8", "12", "16", "32", "64"});
  if (!desk.session.runs_kernels()) {
    choose_card(desk);
  } else if (desk.session.on_gpu()) {
    desk.ui.checkbox("Draw by interop",
                     "CUDA writes the picture straight into OpenGL's buffer. Turn it off to copy "
                     "through the host, and compare that with zero-copy-output in the Time panel.",
                     desk.allow_interop);
  }
  show_grid(desk.session);
}

std::optional<Place> place_launch_panel(const Desk& /*desk*/, Arrangement arrangement) {
  if (arrangement == Arrangement::kWaterAlone) return std::nullopt;
  // In the lab, the view takes the rest of the column.
  return arrangement == Arrangement::kLab ? Place{Area::kLeft, 250} : Place{Area::kLeft};
}

}  // namespace

Panel launch_panel() { return {"Launch", place_launch_panel, draw_launch_panel}; }

}  // namespace spillway::app
