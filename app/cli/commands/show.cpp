#include "app/cli/commands/show.hpp"

#include <algorithm>
#include <filesystem>

#include "app/panels/window/demo.hpp"
#include "app/panels/window/restart.hpp"
#include "app/panels/window/status.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "device/runtime/device.hpp"
#include "render/image.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/fit.hpp"

namespace spillway::app {
namespace {

constexpr std::int64_t kMostHeadlessFrames = 150;

Look window_look_from(const ShowOptions& options, Backend backend) {
  Look look = look_from(options.view, backend);
  look.cells = options.cells;
  return look;
}

std::optional<std::size_t> tab_from(const ShowOptions& options) {
  return options.tab ? std::optional(tab_named(*options.tab)) : std::nullopt;
}

WindowSetUp set_up_from(const std::string& flags, Backend backend) {
  const ShowOptions options = show_options_of(flags);
  return {[scene = options.simulation.scene, backend] {
            return fluent_scene(scene_from(scene), backend);
          },
          settings_from(options.simulation.settings), window_look_from(options, backend),
          tab_from(options)};
}

// A user who gives a resolution, a checkpoint or a GPU setting, but no scene, gets the scene of the
// lessons. With none of those, the result is empty.
std::optional<Scene> asked_scene(const SimulationOptions& options, const Settings& settings) {
  const SceneOptions& scene = options.scene;
  if (scene.is_named || scene.resolution.particles || scene.resolution.spacing || scene.resume ||
      !scene.changes.empty() || options.settings.kernels || settings != Settings{})
    return scene_from(scene);
  return std::nullopt;
}

Scene demo_scene(Backend backend) {
  // The solver gets only a part of each frame, and moving water takes longer than still water.
  const double pace = backend == Backend::kGpu ? 4.2 : 2;
  Scene scene = load_scene(backend == Backend::kGpu ? "demo-3d" : "demo-2d");
  scene.spacing = spacing_for_pace(scene, backend, pace);
  return scene;
}

// Keeps the layout of the window from one run to the next. If its file cannot be read or written,
// the user gets a note, and the window works as usual.
class SavedLayout {
 public:
  SavedLayout(const ShowOptions& options, Report& report)
      : path_(options.window.frames || options.lesson != nullptr ? std::nullopt
                                                                 : preferences_path()),
        report_(report) {
    try {
      if (path_) read_ = read_preferences(*path_);
    } catch (const Error& error) {
      report.note(fmt::format("{} The layout is not remembered until that is mended or deleted.",
                              error.what()));
      path_.reset();
    }
  }

  [[nodiscard]] std::optional<glm::ivec2> size() const { return read_.size; }

  void apply(const ShowOptions& options, Desk& desk) const {
    desk.columns = read_.columns;
    desk.projector = read_.projector;
    desk.lab_is_open = read_.lab;
    const std::size_t view = std::ranges::find(kViewNames, read_.view) - kViewNames.begin();
    if (!options.view.name && view < kViewNames.size() && desk.can_show(view)) desk.look.show(view);
    if (path_ && !read_.has_seen_tour) desk.tour = TourStep::kChange;
  }

  void keep(const Desk& desk) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const Preferences now{glm::ivec2(size.x, size.y),
                          desk.columns,
                          desk.projector,
                          desk.lab_is_open,
                          std::string(kViewNames.at(desk.look.view())),
                          true};
    try {
      if (path_ && now != read_) write_preferences(*path_, now);
    } catch (const Error& error) {
      report_.note(fmt::format("The layout is not remembered. {}", error.what()));
    }
  }

 private:
  std::optional<std::filesystem::path> path_;
  Preferences read_;
  Report& report_;
};

std::unique_ptr<render::Surface> open_surface(const ShowOptions& options, glm::ivec2 size,
                                              std::optional<glm::ivec2> remembered,
                                              Report& report) {
  if (options.window.graphics.size) remembered.reset();
  if (options.window.graphics.software_gl) render::prefer_software();
  try {
    return render::open_window(remembered.value_or(size), !options.window.scale && !remembered,
                               options.lesson != nullptr && !options.window.graphics.size);
  } catch (const render::GraphicsError& error) {
    report.note(
        fmt::format("No window ({}), so this runs headless and saves a picture.", error.what()));
  }
  try {
    return render::open_offscreen(size);
  } catch (const render::GraphicsError& error) {
    throw Error({Cause::kNoGpu,
                 fmt::format("Cannot draw: {}. 'spillway run' needs no graphics.", error.what())});
  }
}

void save_picture(const ShowOptions& options, const render::Surface& surface, Report& report) {
  const std::filesystem::path path =
      options.window.screenshot.value_or(unused_name("spillway", ".png"));
  write_file(path, render::capture_png(surface.pixels()));
  report["screenshot"] = std::filesystem::absolute(path).string();
  report.say("Saved a picture: {}", std::filesystem::absolute(path).string());
}

void resume(const ShowOptions& options, Session& session) {
  const std::optional<std::string>& checkpoint = options.simulation.scene.resume;
  if (!checkpoint) return;
  session.resume(read_checkpoint(*checkpoint, session.model()));
  if (!options.window.lost_context) return;

  std::error_code ignored;
  std::filesystem::remove(*checkpoint, ignored);
  std::filesystem::remove(std::filesystem::path(*checkpoint).parent_path(), ignored);
  session.attempt([&] {
    throw Error(
        {Cause::kGpuRefused,
         fmt::format(
             "A kernel ended with {}, which destroys the GPU's context. The water goes on from its "
             "last snapshot, at t = {:.3f} s, with the built-in kernels{}.",
             *options.window.lost_context, session.progress().time,
             options.simulation.settings.kernels ? " until you save a file again" : ""),
         *options.window.lost_context, std::string(kLostContext)});
  });
}

void show_frames(const ShowOptions& options, render::Surface& surface, Demo& demo, Report& report) {
  Session& session = demo.desk().session;
  const bool headless = surface.window() == nullptr;
  const Goal developed = developed_flow(session.model(), Backend::kGpu);
  for (bool last = false; !last;) {
    last = !surface.poll();
    const FrameRequests requests = demo.frame();
    if (session.loss()) {
      report.note("The GPU's context was lost. Restarting from the last snapshot.");
      restart(options.window, demo.desk(), report.as_json());
    }
    const bool has_enough =
        options.window.frames
            ? demo.frames() >= *options.window.frames
            : headless && (demo.frames() >= kMostHeadlessFrames ||
                           (demo.frames() >= 30 && developed.reached(session.progress())));
    // The panels get more frames, until they have all their contents. With --frames, only a tab
    // that the user named does.
    const bool can_wait = options.tab || !options.window.frames;
    last = last || (has_enough && !(can_wait && requests.more_frames));
    last = last || requests.quit;
    if (last && (options.window.screenshot || headless)) {
      save_picture(options, surface, report);
    } else if (requests.screenshot) {
      session.attempt([&] { save_picture(options, surface, report); });
    }
    if (options.window.status_file) write_file(*options.window.status_file, dump(status_of(demo)));
    surface.present();
  }
}

}  // namespace

void add_window_flags(CLI::App& app, WindowOptions& options) {
  add_number<std::int64_t>(app, "--frames", options.frames, "N", "Close after this many frames", 1,
                           1'000'000'000);
  app.add_option("--screenshot", options.screenshot, "Save the last frame here; F12 saves here too")
      ->type_name("F.png");
  app.add_option("--status", options.status_file, "Keep the panels' contents here, for scripts")
      ->type_name("F.json");
  add_number<float>(app, "--scale", options.scale, "X",
                    "The panels' scale, 0.5 to 4 [the monitor's]");
}

void add_show_flags(CLI::App& app, ShowOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_arch_flag(app, options.arch);
  add_seed_and_checks_flags(app, options.simulation.backend);
  add_window_flags(app, options.window);
  add_trial_flags(app, options.trial);
  add_resume_flag(app, options.simulation.scene);
  app.add_flag("--lab", options.lab, "Start with the kernel lab open");
  app.add_option("--tab", options.tab, "The same, at this tab: occupancy, timeline, code, ...")
      ->type_name("NAME");
  app.add_option("--lost-context", options.window.lost_context)->group("");  // for restart()
  app.add_flag("--projector", options.projector, "Fewer panels, and text as large as fits");
  add_view_flags(app, options.view);
  add_graphics_flags(app, options.window.graphics, kWindowSize);
  app.add_flag("--cells", options.cells, "Show the grid's cells")->group(kPictureGroup);
}

ShowOptions show_options_of(std::string_view flags) {
  CLI::App app;
  app.option_defaults()->take_last();
  ShowOptions options;
  add_show_flags(app, options);
  std::vector<std::string> words = split_words(flags);
  std::ranges::reverse(words);  // CLI11 takes the words from the back of the vector
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}. See --help.", error.what());
  }
  return options;
}

void show(const ShowOptions& options, Report& report) {
  if (options.window.scale && !(*options.window.scale >= 0.5F && *options.window.scale <= 4)) {
    throw bad_input("--scale takes a number from 0.5 to 4, not {}.", *options.window.scale);
  }
  if (options.window.screenshot) require_writable(*options.window.screenshot);
  if (options.window.status_file) require_writable(*options.window.status_file);
  const glm::ivec2 size =
      parse_size(options.window.graphics.size.value_or(options.lesson != nullptr ? kLessonWindowSize
                                                                                 : kWindowSize),
                 {640, 360});
  // Edited kernels must pass a trial first, so the KernelWatch loads them later.
  const std::optional<std::string>& kernels = options.simulation.settings.kernels;
  SettingsOptions unedited = options.simulation.settings;
  unedited.kernels.reset();
  Settings settings = settings_from(unedited);
  const std::optional<Scene> asked = asked_scene(options.simulation, settings);
  settings.virtual_gpu = virtual_gpu_from(options.simulation.backend);
  const Backend backend = usable_backend_from(options.simulation.backend, report);
  const Look look = window_look_from(options, backend);
  const std::optional<std::size_t> tab = tab_from(options);
  Scene scene = asked ? *asked : demo_scene(backend);
  if (options.lesson != nullptr) scene = fluent_scene(scene, backend);
  const Tuning tuning = tuning_from(options.view.tuning, scene);
  std::optional<KernelWatch> watch;
  if (kernels) watch.emplace(*kernels, options.window.lost_context.has_value());

  Session session(scene, backend, settings, gpu::chosen_card(options.arch));
  const render::Camera camera = camera_from(options.view, session.model());
  session.tuning = tuning;
  report.stamp(session.model(), settings);
  report.say_what_runs(*session.free_solver());
  session.replay = !options.window.frames;
  session.trial_seconds = options.trial.time_limit;
  resume(options, session);

  SavedLayout layout(options, report);
  const std::unique_ptr<render::Surface> surface =
      open_surface(options, size, layout.size(), report);
  const bool scripted = options.window.frames || surface->window() == nullptr;
  Demo demo(session, *surface, options.window, scripted);
  Desk& desk = demo.desk();
  desk.watch = std::move(watch);
  desk.camera = camera;
  desk.look = look;
  desk.pace.speed = options.view.speed;
  if (!scripted) layout.apply(options, desk);
  desk.lab_is_open = desk.lab_is_open || options.lab || tab;
  desk.asked_tab = tab;
  if (options.lesson != nullptr)
    demo.open_lesson(*options.lesson, options.lesson_step - 1, set_up_from);
  desk.projector = desk.projector || options.projector;
  if (desk.look.surface && !render::can_compute()) {
    report.note(
        "A water surface takes OpenGL 4.4, which this driver lacks, so particles are shown.");
    desk.look.surface = false;
  }
  show_frames(options, *surface, demo, report);
  if (!scripted) layout.keep(desk);

  report.stamp(session.model(), session.settings());
  if (const Solver* solver = session.free_solver()) report.stamp(*solver);
  report["window"] = status_of(demo);
  // Someone who closes the window has seen the error; a script has not.
  if (scripted) require(session.stoppage());
  const std::optional<Trial>& trial = session.trial();
  if (scripted && trial && trial->verdict != Verdict::kNotRun) require(trial->failure);
  if (scripted && session.notice() && session.notice()->kernel == kFaultAfterTrial)
    require(session.notice());
}

}  // namespace spillway::app
