// Pictures and video, off screen.
#include <algorithm>
#include <cmath>

#include "app/cli/commands/commands.hpp"
#include "app/cli/film.hpp"
#include "app/cli/report.hpp"
#include "app/cli/view_options.hpp"
#include "app/panels/window/picture.hpp"
#include "app/session/staging.hpp"
#include "device/runtime/device.hpp"
#include "render/surface.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/bench.hpp"

namespace spillway::app {
namespace {

std::unique_ptr<render::Surface> open_canvas(glm::ivec2 size, const Options& options,
                                             const Look& look) {
  if (options.software_gl) render::prefer_software();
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
Goal whole_story(const Model& model, const Progress& start) {
  return {.time = start.time +
                  (model.fall_time() > 0 && !model.is_driven() ? 6 * model.fall_time() : 5)};
}

}  // namespace

void render_command(const Options& options, Report& report) {
  const glm::ivec2 size = parse_size(options.size.value_or("1280x720"), {16, 16});
  const glm::ivec2 canvas = size * options.supersample;
  if (std::max(canvas.x, canvas.y) > 8192)
    throw bad_input("--size times --supersample must stay within 8192.");
  const Scene scene = scene_from(options);
  const Tuning tuning = tuning_from(options, scene);
  const Look look =
      look_from(options, options.backend ? parse_backend(*options.backend) : default_backend());
  Model model = make_model(scene);
  const render::Camera first_camera = camera_from(options, model);
  (void)goal_from(options, {});
  const std::string output = options.output.value_or(unused_name("spillway", ".png"));
  Film film(output, options.force);
  if (!film.codec().empty()) report["codec"] = film.codec();
  if (film.codec() == "mpeg4") {
    report.warn(
        "This ffmpeg has no H.264 encoder, so the video is MPEG-4 Part 2. Video players open that, "
        "but web browsers do not.");
  }

  const std::unique_ptr<Solver> solver = start_solver(options, model, report);
  if (options.resume) solver->load(read_checkpoint(*options.resume, model));
  solver->retune(tilt_of(tuning.tilt) * model.gravity,
                 tuning.viscosity.value_or(model.kinematic_viscosity));
  model = solver->model();
  const gpu::Plan plan = gpu::make_plan(model, settings_from(options), gpu::default_card());

  const std::unique_ptr<render::Surface> surface = open_canvas(canvas, options, look);
  std::optional<render::WaterView> water;
  if (render::can_compute()) water.emplace();
  Picture picture(scene, model);

  const bool is_still = film.kind() == Film::Kind::kStill;
  const Progress start = solver->progress();
  const Goal goal = goal_from(
      options, is_still ? developed_flow(model, solver->backend()) : whole_story(model, start));
  const double fps = options.fps.value_or(film.kind() == Film::Kind::kGif ? 20 : 30);
  if (is_still) drive(*solver, goal, "simulating", report.progress());

  std::vector<double> transfer_ms;
  std::vector<double> drawing_ms;
  for (int frame = 0; frame == 0 || !goal.reached(solver->progress()); ++frame) {
    const double seconds = frame / fps;
    require(
        solver->advance({goal.step, std::min(goal.time, start.time + options.speed * seconds)}));
    render::Camera camera = first_camera;
    camera.allow_for(glm::transpose(tilt_of(tuning.tilt)));
    camera.set_pose(camera.pose() + glm::vec3(options.orbit * seconds, 0, 0));
    picture.posture = posture_of(model, solver->progress().time, tuning.tilt);
    picture.posture.cut = look.plane(model);

    const Stopwatch transferring;
    picture.fetch(*solver, plan, look, !options.no_interop);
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

}  // namespace spillway::app
