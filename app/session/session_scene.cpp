// Opening a scene, changing its size, and starting it again.
#include <algorithm>
#include <utility>

#include "app/session/session.hpp"
#include "base/assert.hpp"
#include "sim/measure/fit.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::app {

// A scene starts with the built-in kernels. Edited kernels follow after a trial in that scene.
Worker::Finish Session::load(const Scene& scene, const Settings& settings, const gpu::Card& card) {
  Settings safe = settings;
  safe.kernels = nullptr;
  if (backend_ == Backend::kVirtual) safe.virtual_gpu.arch = card.arch_name();
  const Model model = make_model(scene);
  const std::int64_t most =
      std::max(spillway::most_particles(scene, model, backend_), model.fluid_count);
  const std::shared_ptr<Solver> solver = make_solver(model, backend_, safe);
  const auto* on_gpu = solver->gpu_control();
  const gpu::Plan plan = on_gpu != nullptr ? on_gpu->plan() : gpu::make_plan(model, safe, card);
  (void)gpu::request_program(plan.variant).get();

  return [=, this] {
    const Settings wanted = compiling() ? change_.latest().settings : settings;
    const bool more_to_do = compiling() || settings.kernels;
    replace_solver(solver);
    if (scene.name != scene_.name) {
      tuning = {};
      most_particles_ = most;
    }
    scene_ = scene;
    touch = {};
    touched_.tilt = {};
    adopt(plan);
    ++scenes_opened_;
    if (more_to_do) change(wanted);
  };
}

void Session::replace_solver(const std::shared_ptr<Solver>& solver) {
  SPILLWAY_ASSERT(!worker_.running());
  // Freeing the old solver's memory is slow, so the worker does it.
  worker_.post([old = std::exchange(solver_, solver)]() mutable {
    old.reset();
    return Worker::Finish();
  });
  progress_ = solver->progress();
  touched_.time = progress_.time;
  snapshots_.clear();
  failures_.clear_stoppage();
  touched_.loose_obstacle.reset();
  touched_.has_moved_obstacles = false;
}

void Session::open(const std::function<Scene()>& make_scene) { open_with(make_scene, settings()); }

Worker::Finish Session::load_or_refuse(const std::function<Scene()>& make_scene,
                                       const Settings& settings, const gpu::Card& card) {
  try {
    return load(make_scene(), settings, card);
  } catch (const Error& error) {
    return [=, this, failure = error.failure()] {
      turn_down(failure);
      opening_.refused = make_scene;
    };
  }
}

void Session::open_with(const std::function<Scene()>& make_scene, const Settings& settings) {
  opening_.job = post(
      [=, this, card = card()](Solver&) { return load_or_refuse(make_scene, settings, card); });
  opening_.particles.reset();
  dismiss_notice();
}

// After a finding, the step is half done, and the virtual GPU may refuse every further call.
void Session::replace_faulted_virtual_gpu(Failure fault) {
  fault.message = fmt::format("{} The scene has started again, with the built-in kernels.",
                              first_finding_of(fault));
  fault.kernel = kFaultAfterTrial;
  Settings built_in = plan().asked;
  built_in.kernels = nullptr;
  opening_.job = post([=, this, scene = scene_, card = card()](Solver&) {
    return [this, fault, finish = load(scene, built_in, card)] {
      finish();
      turn_down(fault);
    };
  });
}

// Two solvers exist while one replaces the other, and two large ones may not fit in memory. So a
// small scene is opened in between.
void Session::follow_size() {
  constexpr std::int64_t kLarge = 4'000'000;
  if (!opening_.particles) return;
  const bool by_way_of_small = *opening_.particles > kLarge && model().fluid_count > kLarge;
  const std::int64_t particles = by_way_of_small ? kLarge / 100 : *opening_.particles;
  const auto wanted = std::exchange(opening_.particles, {});
  if (by_way_of_small && !notice()) opening_.particles = wanted;
  opening_.job = post([=, this, scene = scene_, asked = settings(), card = card()](Solver&) {
    return load_or_refuse(
        [=] {
          Scene resized = scene;
          resized.spacing = spacing_for(scene, particles);
          return resized;
        },
        asked, card);
  });
}

void Session::resize(std::int64_t particles) {
  dismiss_notice();
  opening_.particles = particles;
}

void Session::restart() {
  if (opening()) return;
  if (touched_.has_moved_obstacles) {
    touch.grip.reset();
    rebuild([scene = scene_](const Solver&) { return scene; }, false);
    return;
  }
  post([this](Solver& solver) {
    solver.load(initial_state(solver.model()));
    return [this] {
      failures_.clear_stoppage();
      snapshots_.clear();
      touched_.time = 0;
    };
  });
}

}  // namespace spillway::app
