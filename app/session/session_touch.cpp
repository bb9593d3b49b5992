// What the user does to the water itself: its tilt, its viscosity, dragged obstacles, and
// dropped bodies.
#include <utility>

#include "app/session/session.hpp"
#include "base/assert.hpp"

namespace spillway::app {

// On the GPU, the water goes on as it was while the kernels for the new physics compile.
bool Session::has_kernels_for(glm::dvec3 gravity, double nu, bool mover) {
  if (!runs_kernels()) return true;
  gpu::Variant variant = plan().variant;
  variant.tilted_gravity = gravity.x != 0 || gravity.y != 0 || variant.features.moving_tank;
  variant.features.viscous = nu > 0;
  if (mover) {
    variant.features.bodies = variant.features.wall_velocity = true;
    variant.kernels = nullptr;
  }
  // The single block runs only plain scenes, and the plan would take tiles in its place.
  if (plan().rung().is_one_block() && (nu > 0 || mover)) variant.rung = gpu::Rung::kTiles;
  return is_compiled(variant);
}

void Session::expect_grip() {
  if (idle()) (void)has_kernels_for(model().gravity, model().kinematic_viscosity, true);
}

// After a change to the model, which may need other kernels.
void Session::adopt_solvers_plan(const Settings& wanted) {
  if (const auto* on_gpu = solver_->gpu_control()) adopt(on_gpu->plan());
  if (!runs_kernels() || wanted != plan().asked) change(wanted);
}

void Session::follow_tuning() {
  const glm::dvec3 gravity = tilt_of(tuning.tilt) * scene_.gravity;
  const double nu = tuning.viscosity.value_or(scene_.kinematic_viscosity);
  if (gravity == model().gravity && nu == model().kinematic_viscosity) {
    touched_.tilt = tuning.tilt;
    return;
  }
  touched_.awaits_kernels = !has_kernels_for(gravity, nu, false);
  if (touched_.awaits_kernels) return;
  const auto options = [&] {
    return std::pair(model().has_tilted_gravity(), model().kinematic_viscosity > 0);
  };
  const auto before = options();
  if (!attempt([&] { solver_->retune(gravity, nu); })) {
    tuning = {touched_.tilt, model().kinematic_viscosity};
    return;
  }
  touched_.tilt = tuning.tilt;
  if (options() != before) adopt_solvers_plan(settings());
}

// Makes another solver for the same tank. The tuning and the camera stay as they are.
void Session::rebuild(const std::function<Scene(const Solver&)>& make_scene, bool keep_water) {
  Settings safe = plan().asked;
  safe.kernels = nullptr;
  if (backend_ == Backend::kVirtual) safe.virtual_gpu.arch = card().arch_name();
  post([=, this](Solver& old) -> Worker::Finish {
    try {
      Model model = make_model(make_scene(old));
      model.gravity = old.model().gravity;
      model.kinematic_viscosity = old.model().kinematic_viscosity;
      const std::shared_ptr<Solver> solver = make_solver(model, backend_, safe);
      if (keep_water) {
        State state = old.state();
        add_new_bodies(model, state);
        solver->load(state);
      }
      const bool has_other_bodies = model.free_bodies().size() != old.model().free_bodies().size();
      return [=, this] {
        const Settings wanted = settings();
        replace_solver(solver);
        touched_.has_moved_obstacles = keep_water;
        if (has_other_bodies) ++scenes_opened_;  // so that the picture is made again
        adopt_solvers_plan(wanted);
      };
    } catch (const Error& error) {
      return [this, failure = error.failure()] {
        touch.grip.reset();
        throw Error(failure);
      };
    }
  });
}

void Session::drop(DropShape shape) {
  if (opening()) return;
  dismiss_notice();
  rebuild([shape](const Solver& old) { return with_dropped_body(old.model(), old.state(), shape); },
          true);
}

void Session::follow_grip() {
  if (!touch.grip) touched_.loose_obstacle.reset();
  if (!touch.grip || touched_.loose_obstacle == touch.grip->obstacle) return;
  const std::size_t obstacle = touch.grip->obstacle;
  if (is_free_body(model(), obstacle)) {
    touched_.loose_obstacle = obstacle;
    return;
  }
  const bool can = attempt([&] {
    const Scene scene = with_loose_obstacle(model().scene, model(), obstacle);
    touched_.awaits_kernels = !has_kernels_for(model().gravity, model().kinematic_viscosity, true);
    if (mover_of(model(), obstacle)) {
      touched_.loose_obstacle = obstacle;
      touched_.has_moved_obstacles = true;
      snapshots_.clear();
    } else if (!touched_.awaits_kernels) {
      rebuild([scene](const Solver&) { return Scene(scene); }, true);
    }
  });
  if (!can) touch.grip.reset();
}

void Session::follow_user() {
  SPILLWAY_ASSERT(idle());  // follow_tuning() uses the solver on this thread
  touched_.awaits_kernels = false;
  if (touch.hand || touch.grip || tuning.tilt != glm::dvec2()) touched_.time = progress_.time;
  follow_tuning();
  follow_grip();
  follow_size();
}

}  // namespace spillway::app
