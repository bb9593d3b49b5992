// `spillway render`: makes pictures and video off screen.
#include <algorithm>
#include <cmath>

#include "app/cli/commands/commands.hpp"
#include "app/cli/film.hpp"
#include "app/cli/simulation_options.hpp"
#include "app/cli/view_options.hpp"
#include "app/panels/window/picture.hpp"
#include "app/session/staging.hpp"
#include "device/runtime/device.hpp"
#include "render/surface.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/bench.hpp"

namespace spillway::app {
namespace {

constexpr const char* kRenderSize = "1280x720";

struct RenderOptions {
  SimulationOptions simulation;
  GoalOptions goal;
  ViewOptions view;
  GraphicsOptions graphics;
  std::optional<std::string> output;
  bool force = false;
  std::optional<double> fps;
  double orbit = 0;  // degrees in a second of video
  int supersample = 1;
};

void add_render_flags(CLI::App& app, RenderOptions& options) {
  add_simulation_flags(app, options.simulation);
  add_goal_flags(app, options.goal, "Run", "until the wave has come back; for one picture, fallen");
  add_view_flags(app, options.view);
  add_graphics_flags(app, options.graphics, kRenderSize);
  app.add_option("--output", options.output,
                 "F.png, F.mp4, F.gif, or a folder for PNGs [spillway.png]")
      ->type_name("PATH");
  app.add_flag("--force", options.force, "Replace earlier results");
  add_resume_flag(app, options.simulation.scene);
  add_number<double>(app, "--fps", options.fps, "N", "Frames a second [30; 20 for a GIF]", 0.1,
                     240);
  add_number<double>(app, "--orbit", options.orbit, "DEG",
                     "Degrees that the camera circles in a second of video", -3600, 3600);
  add_number<int>(app, "--supersample", options.supersample, "N",
                  "Draw this many times finer, for smooth edges [1]", 1, 4);
}

std::unique_ptr<render::Surface> open_canvas(glm::ivec2 size, const RenderOptions& options,
                                             const Look& look) {
  if (options.graphics.software_gl) render::prefer_software();
  try {
    std::unique_ptr<render::Surface> surface = render::open_offscreen(size);
    if (look.surface && !render::can_compute())
      throw render::GraphicsError("a surface takes OpenGL 4.4; try --software-gl or --view speed");
    return surface;
  } catch (const render::GraphicsError& error) {
    throw Error({Cause::kNoGpu, fmt::format("Cannot draw: {}.", error.what())});
  }
}

// Long enough for a wave to cross and come back.
Goal usual_video_goal(const Model& model, const Progress& start) {
  return {.time = start.time +
                  (model.fall_time() > 0 && !model.is_driven() ? 6 * model.fall_time() : 5)};
}

void run_render(const RenderOptions& options, Report& report) {
  const glm::ivec2 size = parse_size(options.graphics.size.value_or(kRenderSize), {16, 16});
  const glm::ivec2 canvas = size * options.supersample;
  if (std::max(canvas.x, canvas.y) > 8192)
    throw bad_input("--size times --supersample must stay within 8192.");
  const Scene scene = scene_from(options.simulation);
  const Tuning tuning = tuning_from(options.view.tuning, scene);
  const Look look = look_from(options.view, backend_from(options.simulation.backend));
  Model model = make_model(scene);
  const render::Camera first_camera = camera_from(options.view, model);
  check_goal(options.goal);
  const std::string output = options.output.value_or(unused_name("spillway", ".png"));
  Film film(output, options.force);
  if (!film.codec().empty()) report["codec"] = film.codec();
  if (film.codec() == "mpeg4") {
    report.warn(
        "This ffmpeg has no H.264 encoder, so the video is MPEG-4 Part 2. Video players open that, "
        "but web browsers do not.");
  }

  const std::unique_ptr<Solver> solver = start_solver(options.simulation, model, report);
  if (const auto& resume = options.simulation.scene.resume)
    solver->load(read_checkpoint(*resume, model));
  solver->retune(tilt_of(tuning.tilt) * model.gravity,
                 tuning.viscosity.value_or(model.kinematic_viscosity));
  model = solver->model();
  const gpu::Plan plan =
      gpu::make_plan(model, settings_from(options.simulation.settings), gpu::default_card());

  const std::unique_ptr<render::Surface> surface = open_canvas(canvas, options, look);
  std::optional<render::WaterView> water;
  if (render::can_compute()) water.emplace();
  Picture picture(model);

  const bool is_still = film.kind() == Film::Kind::kStill;
  const Progress start = solver->progress();
  const Goal goal = goal_from(options.goal, is_still ? developed_flow(model, solver->backend())
                                                     : usual_video_goal(model, start));
  const double fps = options.fps.value_or(film.kind() == Film::Kind::kGif ? 20 : 30);
  if (is_still) drive(*solver, goal, "simulating", report.progress());

  std::vector<double> transfer_ms;
  std::vector<double> drawing_ms;
  for (int frame = 0; frame == 0 || !goal.reached(solver->progress()); ++frame) {
    const double seconds = frame / fps;
    require(solver->advance(
        {goal.step, std::min(goal.time, start.time + options.view.speed * seconds)}));
    render::Camera camera = first_camera;
    camera.allow_for(glm::transpose(tilt_of(tuning.tilt)));
    camera.set_pose(camera.pose() + glm::vec3(options.orbit * seconds, 0, 0));
    picture.posture = posture_of(*solver, tuning.tilt);
    picture.posture.cut = look.plane(model);

    const Stopwatch transferring;
    picture.fetch(*solver, plan, look, !options.graphics.no_interop);
    glFinish();
    transfer_ms.push_back(transferring.ms());
    const Stopwatch drawing;
    clear_background(canvas);
    picture.draw(water ? &*water : nullptr, camera, {{}, canvas});
    glFinish();
    drawing_ms.push_back(drawing.ms());

    if (glGetError() == GL_OUT_OF_MEMORY)
      throw bad_input("OpenGL ran out of memory. Use a smaller --size or fewer particles.");
    film.add(render::shrunk(render::capture(canvas), options.supersample), fps);
    if (!is_still) report.progress()("rendering", goal.fraction(start, solver->progress()));
  }
  film.finish();

  report["output"] = std::filesystem::absolute(output).string();
  report["frames"] = drawing_ms.size();
  report["simulated_seconds"] = solver->progress().time;
  report["renderer"] = render::renderer_name();
  report["transfer"] = name(picture.route());
  report["transfer_ms"] = median(transfer_ms);
  report["drawing_ms"] = median(drawing_ms);
  report.say("Saved {} frame{} in {}, drawn by {}.", drawing_ms.size(),
             drawing_ms.size() == 1 ? "" : "s", output, render::renderer_name());
  report.say(
      "A frame took {:.3g} ms to transfer, by {}, and {:.3g} ms to draw (measured, medians).",
      median(transfer_ms), name(picture.route()), median(drawing_ms));
}

}  // namespace

Command render_command() {
  return make_command<RenderOptions>({
      .name = "render",
      .summary = "Pictures or video, off screen",
      .examples = {"render drop --output drop.png",
                   "render spillway --output spillway.mp4 --until 3"},
      .add_flags = add_render_flags,
      .run = run_render,
  });
}

}  // namespace spillway::app
