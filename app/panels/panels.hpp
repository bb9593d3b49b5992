// What the panels share: the Desk, which holds the state of the window, and a few functions.
// panel_table.hpp lists the panels themselves.
#pragma once

#include <set>

#include "app/panels/panel_table.hpp"
#include "app/panels/widgets.hpp"
#include "app/session/kernel_watch.hpp"
#include "app/session/live_counts.hpp"
#include "app/session/live_pick.hpp"
#include "app/session/live_probes.hpp"
#include "app/session/live_sweep.hpp"
#include "app/session/live_validation.hpp"
#include "app/session/live_warp.hpp"
#include "app/session/pace.hpp"
#include "app/session/preferences.hpp"
#include "app/session/session.hpp"
#include "app/view/picture.hpp"
#include "app/view/staging.hpp"

namespace spillway::app {

// The setting that others are compared with.
struct Pinned {
  gpu::Plan plan;
  std::shared_ptr<const gpu::Program> program;
};

// What the left button does in the view.
enum class Tool : std::uint8_t { kPull, kPush, kPick, kTurn };
constexpr std::array kToolNames = {"Pull", "Push", "Pick", "Turn"};

// A press in the view that has not ended.
struct Drag {
  bool touches = false;   // and so leaves the camera alone
  bool may_pick = false;  // it has not moved yet
  glm::vec3 anchor{};     // where it met the obstacle
  glm::vec3 normal{};     // of the plane that the obstacle is dragged in
  glm::vec3 home{};       // that point of the obstacle, before any motion
  double time = 0;        // simulated, when the hand last moved
};

enum class TourStep : std::uint8_t { kNone, kChange, kBreak, kFix, kPlay };

// What the panels ask of the loop that presents the frames.
struct FrameRequests {
  bool screenshot = false;
  bool quit = false;
  bool more_frames = false;  // a panel has not yet got all that it is about to show
  // The virtual GPU works only for what is visible.
  bool counts = false;
  bool warp = false;
};

struct Desk {
  Session& session;
  Pace pace = {};
  LiveValidation validation = {};
  LiveProbes probes = {};
  Widgets ui = {};
  render::Camera camera = render::Camera();
  Look look = {};
  const Picture* picture = nullptr;  // null unless it is of the session's scene
  Tool tool = Tool::kPull;
  Drag drag = {};
  LivePick pick = {};
  std::optional<double> slid_size = {};  // while the size slider is held
  bool draw_errors = true;
  bool allow_interop = true;
  bool fault_stops_drawing = false;  // see Card::fault_stops_graphics()
  std::int64_t frames = 0;
  double longest_frame_ms = 0;  // since the last change of settings was asked for

  glm::vec2 columns = kNarrowestColumns;
  bool projector = false;
  bool water_alone = false;
  bool shows_help = false;
  TourStep tour = TourStep::kNone;
  std::set<std::string> read_warnings = {};
  std::optional<Stopwatch> since_copy = {};
  FrameRequests requests = {};

  // What the lab's tabs share.
  bool lab_is_open = false;
  std::optional<std::size_t> asked_tab = {};  // until the lab has turned to it
  LiveSweep sweep = {};
  LiveCounts counts = {};
  LiveWarp warp = {};
  std::uint32_t pointed_lanes = 0;  // those of the traced warp that the pointer is over
  std::optional<KernelWatch> watch = {};
  std::optional<Pinned> pinned = {};
  std::shared_ptr<const gpu::Program> own_program = {};  // the user's file, once it is inspected

  std::string_view route = {};  // by which the last picture reached OpenGL

  void frame_tank() { camera = render::Camera(tank_of(session.model())); }
  // `view` is an index into kViewNames.
  [[nodiscard]] bool can_show(std::size_t view) const {
    return view == 0 ? render::can_compute() : session.on_gpu() || kViewNames.at(view) != "sm";
  }
  // The kernels that can tell the SM are still compiling.
  [[nodiscard]] bool awaits_sms() const {
    return !look.surface && look.paint == Paint::kSm &&
           !gpu::is_ready(gpu::request_program(session.plan().variant_with_timers()));
  }
  void show(std::size_t view) {
    if (can_show(view)) look.show(view);
    draw_errors = false;
  }
  [[nodiscard]] bool shows_errors() const { return draw_errors && validation.is_current(session); }
};

// These are drawn over the panels.
void tour_card(Desk& desk, const Rect& view);
void warnings_card(Desk& desk, const Rect& view);
void help_overlay(Desk& desk);

void read_keys(Desk& desk);

// The parts of the View panel, which lies over the water.
void toolbar(Desk& desk);
void take_mouse(Desk& desk, ImVec2 size);
std::string draw_overlays(Desk& desk);  // returns why something could not be drawn

// Both make the scene small enough for the back end to keep it moving.
Scene fluent_scene(Scene scene, Backend backend);
void open_built_in(Desk& desk, const std::string& name);

std::string command_of(const Desk& desk);
void copy_as_command(Desk& desk);

// A notice about a restart has this in place of a kernel's name.
constexpr std::string_view kLostContext = "(lost context)";

bool has_error_to_show(const Desk& desk);

Legend legend_of(const Desk& desk);

}  // namespace spillway::app
