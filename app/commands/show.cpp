// The window. With no display, the same frames are drawn off screen and the last one is saved.
#include <charconv>
#include <filesystem>

#include "app/commands/commands.hpp"
#include "app/report.hpp"
#include "app/window/demo.hpp"
#include "app/window/status.hpp"
#include "render/image.hpp"
#include "sim/gpu/device.hpp"
#include "sim/io/files.hpp"

namespace spillway::app {
namespace {

constexpr std::int64_t kMostHeadlessFrames = 150;

glm::ivec2 parse_size(std::string_view text) {
  glm::ivec2 size{};
  const char* middle = std::from_chars(text.begin(), text.end(), size.x).ptr;
  const bool whole = middle != text.end() && *middle == 'x' &&
                     std::from_chars(middle + 1, text.end(), size.y).ptr == text.end();
  if (!whole || size.x < 640 || size.y < 360 || size.x > 8192 || size.y > 8192) {
    throw bad_input("--size takes WIDTHxHEIGHT, from 640x360 to 8192x8192, not '{}'.", text);
  }
  return size;
}

std::unique_ptr<render::Surface> open_surface(const Options& options, Report& report) {
  const glm::ivec2 size = parse_size(options.size);
  try {
    return render::open_window(size, !options.scale);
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

// Never the name of a picture that is already there.
std::string unused_picture_name() {
  std::string name = "spillway.png";
  for (int k = 2; std::filesystem::exists(name); ++k) name = fmt::format("spillway-{}.png", k);
  return name;
}

void save_picture(const Options& options, const render::Surface& surface, Report& report) {
  const std::filesystem::path path = options.screenshot.value_or(unused_picture_name());
  write_file(path, render::capture_png(surface.pixels()));
  report["screenshot"] = std::filesystem::absolute(path).string();
  report.say("Saved a picture: {}", std::filesystem::absolute(path).string());
}

}  // namespace

void show_command(const Options& options, Report& report) {
  if (options.scale && !(*options.scale >= 0.5F && *options.scale <= 4)) {
    throw bad_input("--scale takes a number from 0.5 to 4, not {}.", *options.scale);
  }
  if (options.screenshot) require_writable(*options.screenshot);
  if (options.status_file) require_writable(*options.status_file);
  const Scene scene = scene_from(options);
  const Settings settings = settings_from(options);
  const gpu::Card& card = gpu::chosen_card(options.arch);
  Session session(scene, backend_from(options, report), settings, card);
  report.stamp(session.solver().model(), settings);
  report.say_what_runs(session.solver());
  session.replay = !options.frames;

  const std::unique_ptr<render::Surface> surface = open_surface(options, report);
  const bool headless = surface->window() == nullptr;
  Demo demo(session, *surface, {options.scale, !options.no_interop});
  const Goal picturesque = developed_flow(session.solver().model(), Backend::kGpu);

  for (bool last = false; !last;) {
    last = !surface->poll();
    const FrameRequests requests = demo.frame();
    if (options.frames) {
      last = last || demo.frames() >= *options.frames;
    } else if (headless) {
      last = demo.frames() >= kMostHeadlessFrames ||
             (demo.frames() >= 30 && picturesque.reached(session.solver().progress()));
    }
    last = last || requests.quit;
    if (last && (options.screenshot || headless)) {
      save_picture(options, *surface, report);
    } else if (requests.screenshot) {
      session.attempt([&] { save_picture(options, *surface, report); });
    }
    if (options.status_file) write_file(*options.status_file, dump(status_of(demo)));
    surface->present();
  }

  report.stamp(session.solver().model(), session.settings());
  report.stamp(session.solver());
  report["window"] = status_of(demo);
  // Someone who closes the window has seen the error; a script has not.
  if (options.frames || headless) require(session.stoppage());
}

}  // namespace spillway::app
