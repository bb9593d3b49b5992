// The window. With no display, the same frames are drawn off screen and the last one is saved.

#include <filesystem>

#include "app/cli/command_line.hpp"
#include "app/cli/report.hpp"
#include "app/cli/view_options.hpp"
#include "app/panels/window/demo.hpp"
#include "app/panels/window/restart.hpp"
#include "app/panels/window/status.hpp"
#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "render/image.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/fit.hpp"

namespace spillway::app {
namespace {

constexpr std::int64_t kMostHeadlessFrames = 150;

WindowOptions window_of(const Options& o) {
  return {{o.size, o.software_gl, o.no_interop},
          o.scale,
          o.frames,
          o.screenshot,
          o.status_file,
          o.lost_context};
}

std::optional<std::size_t> tab_from(const Options& options) {
  return options.tab ? std::optional(tab_named(*options.tab)) : std::nullopt;
}

WindowSetUp set_up_from(const std::string& flags, Backend backend) {
  const Options options = window_options_of(flags);
  return {[options, backend] { return fluent_scene(scene_from(options), backend); },
          settings_from(options), look_from(options, backend), tab_from(options)};
}

// Whoever names a size, a checkpoint or a launch setting gets the scene that the lessons use.
std::optional<Scene> asked_scene(const Options& options, const Settings& settings) {
  if (options.names_scene || options.particles || options.spacing || options.resume ||
      options.kernels || settings != Settings{})
    return scene_from(options);
  return std::nullopt;
}

Scene demo_scene(Backend backend) {
  // The solver has a part of each frame only, and violent water is dearer than still.
  const double pace = backend == Backend::kGpu ? 3 : 2;
  Scene scene = load_scene(backend == Backend::kGpu ? "demo-3d" : "demo-2d");
  scene.spacing = spacing_for_pace(scene, backend, pace);
  return scene;
}

// The layout that the user left, and leaves. Its troubles are told, and stop nothing.
class Remembered {
 public:
  Remembered(const Options& options, Report& report)
      : path_(options.frames || options.lesson ? std::nullopt : preferences_path()),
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

  void apply(const Options& options, Desk& desk) const {
    desk.columns = read_.columns;
    desk.projector = read_.projector;
    desk.lab_is_open = read_.lab;
    const std::size_t view = std::ranges::find(kViewNames, read_.view) - kViewNames.begin();
    if (!options.view && view < kViewNames.size() && desk.can_show(view)) desk.look.show(view);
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

std::unique_ptr<render::Surface> open_surface(const Options& options, glm::ivec2 size,
                                              std::optional<glm::ivec2> remembered,
                                              Report& report) {
  if (options.size) remembered.reset();
  if (options.software_gl) render::prefer_software();
  try {
    return render::open_window(remembered.value_or(size), !options.scale && !remembered,
                               options.lesson && !options.size);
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

void save_picture(const Options& options, const render::Surface& surface, Report& report) {
  const std::filesystem::path path = options.screenshot.value_or(unused_name("spillway", ".png"));
  write_file(path, render::capture_png(surface.pixels()));
  report["screenshot"] = std::filesystem::absolute(path).string();
  report.say("Saved a picture: {}", std::filesystem::absolute(path).string());
}

void resume(const Options& options, Session& session) {
  if (!options.resume) return;
  session.resume(read_checkpoint(*options.resume, session.model()));
  if (!options.lost_context) return;

  std::error_code ignored;
  std::filesystem::remove(*options.resume, ignored);
  std::filesystem::remove(std::filesystem::path(*options.resume).parent_path(), ignored);
  session.attempt([&] {
    throw Error(
        {Cause::kGpuRefused,
         fmt::format(
             "A kernel ended with {}, which destroys the GPU's context. The water goes on from its "
             "last snapshot, at t = {:.3f} s, with the built-in kernels{}.",
             *options.lost_context, session.progress().time,
             options.kernels ? " until you save a file again" : ""),
         *options.lost_context, std::string(kLostContext)});
  });
}

void show_frames(const Options& options, render::Surface& surface, Demo& demo, Report& report) {
  Session& session = demo.desk().session;
  const bool headless = surface.window() == nullptr;
  const Goal picturesque = developed_flow(session.model(), Backend::kGpu);
  for (bool last = false; !last;) {
    last = !surface.poll();
    const FrameRequests requests = demo.frame();
    if (session.loss()) {
      report.note("The GPU's context was lost. Restarting from the last snapshot.");
      restart(window_of(options), demo.desk(), report.as_json());
    }
    const bool has_enough =
        options.frames
            ? demo.frames() >= *options.frames
            : headless && (demo.frames() >= kMostHeadlessFrames ||
                           (demo.frames() >= 30 && picturesque.reached(session.progress())));
    // Whoever names a tab wants to see it filled.
    last = last || (has_enough && !(options.tab && requests.more_frames));
    last = last || requests.quit;
    if (last && (options.screenshot || headless)) {
      save_picture(options, surface, report);
    } else if (requests.screenshot) {
      session.attempt([&] { save_picture(options, surface, report); });
    }
    if (options.status_file) write_file(*options.status_file, dump(status_of(demo)));
    surface.present();
  }
}

}  // namespace

void show_command(const Options& options, Report& report) {
  if (options.scale && !(*options.scale >= 0.5F && *options.scale <= 4)) {
    throw bad_input("--scale takes a number from 0.5 to 4, not {}.", *options.scale);
  }
  if (options.screenshot) require_writable(*options.screenshot);
  if (options.status_file) require_writable(*options.status_file);
  const glm::ivec2 size =
      parse_size(options.size.value_or(options.lesson ? "1740x800" : "1280x720"), {640, 360});
  Options unedited = options;  // edits go through the watch, and so through a trial
  unedited.kernels.reset();
  const Settings settings = settings_from(unedited);
  const std::optional<Scene> asked = asked_scene(options, settings);
  const Backend backend = backend_from(options, report);
  const Look look = look_from(options, backend);
  const std::optional<std::size_t> tab = tab_from(options);
  Scene scene = asked ? *asked : demo_scene(backend);
  if (options.lesson) scene = fluent_scene(scene, backend);
  const Tuning tuning = tuning_from(options, scene);
  std::optional<KernelWatch> watch;
  if (options.kernels) watch.emplace(*options.kernels, options.lost_context.has_value());

  Session session(scene, backend, settings, gpu::chosen_card(options.arch));
  const render::Camera camera = camera_from(options, session.model());
  session.tuning = tuning;
  report.stamp(session.model(), settings);
  report.say_what_runs(*session.free_solver());
  session.replay = !options.frames;
  session.trial_seconds = options.time_limit;
  resume(options, session);

  Remembered remembered(options, report);
  const std::unique_ptr<render::Surface> surface =
      open_surface(options, size, remembered.size(), report);
  const bool scripted = options.frames || surface->window() == nullptr;
  Demo demo(session, *surface, window_of(options), scripted);
  Desk& desk = demo.desk();
  desk.watch = std::move(watch);
  desk.camera = camera;
  desk.look = look;
  desk.pace.speed = options.speed;
  if (!scripted) remembered.apply(options, desk);
  desk.lab_is_open = desk.lab_is_open || options.lab || tab;
  desk.asked_tab = tab;
  if (options.lesson)
    demo.open_lesson(course::lesson_numbered(*options.lesson), options.step.value_or(1) - 1,
                     set_up_from);
  desk.projector = desk.projector || options.projector;
  if (desk.look.surface && !render::can_compute()) {
    report.note(
        "A water surface takes OpenGL 4.4, which this driver lacks, so particles are shown.");
    desk.look.surface = false;
  }
  show_frames(options, *surface, demo, report);
  if (!scripted) remembered.keep(desk);

  report.stamp(session.model(), session.settings());
  if (const Solver* solver = session.free_solver()) report.stamp(*solver);
  report["window"] = status_of(demo);
  // Someone who closes the window has seen the error; a script has not.
  if (scripted) require(session.stoppage());
  if (scripted && session.trial()) require(session.trial()->failure);
}

}  // namespace spillway::app
