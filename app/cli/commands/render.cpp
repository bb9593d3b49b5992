// `spillway render`: makes pictures and video off screen.
#include <algorithm>
#include <cmath>

#include "app/cli/commands/commands.hpp"
#include "app/cli/film.hpp"
#include "app/cli/simulation_options.hpp"
#include "app/cli/view_options.hpp"
#include "app/view/offscreen_view.hpp"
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
  Model model = model_from(options.simulation.scene, scene);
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

  if (options.graphics.software_gl) render::prefer_software();
  OffscreenView view(model, look, size, options.supersample);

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

    const Stopwatch transferring;
    view.fetch(*solver, plan, tuning.tilt, !options.graphics.no_interop);
    transfer_ms.push_back(transferring.ms());
    const Stopwatch drawing;
    view.draw(camera);
    drawing_ms.push_back(drawing.ms());

    film.add(view.image(), fps);
    if (!is_still) report.progress()("rendering", goal.fraction(start, solver->progress()));
  }
  film.finish();

  report["output"] = std::filesystem::absolute(output).string();
  report["frames"] = drawing_ms.size();
  report["simulated_seconds"] = solver->progress().time;
  report["renderer"] = render::renderer_name();
  report["transfer"] = name(view.route());
  report["transfer_ms"] = median(transfer_ms);
  report["drawing_ms"] = median(drawing_ms);
  report.say("Saved {} frame{} in {}, drawn by {}.", drawing_ms.size(),
             drawing_ms.size() == 1 ? "" : "s", output, render::renderer_name());
  report.say(
      "A frame took {:.3g} ms to transfer, by {}, and {:.3g} ms to draw (measured, medians).",
      median(transfer_ms), name(view.route()), median(drawing_ms));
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
