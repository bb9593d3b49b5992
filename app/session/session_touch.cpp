// What the user does to the water itself: its size, its physics, and its obstacles.
#include "app/session/session.hpp"

namespace spillway::app {

// On the GPU, the water goes on as it was while the kernels for the new physics compile.
bool Session::has_kernels_for(glm::dvec3 gravity, double nu, bool mover) const {
  if (!on_gpu()) return true;
  gpu::Variant variant = plan_.variant;
  variant.tilted_gravity = gravity.x != 0 || gravity.y != 0 || variant.features.moving_tank;
  variant.features.viscous = nu > 0;
  if (mover) {
    variant.features.bodies = variant.features.wall_velocity = true;
    variant.kernels = nullptr;
  }
  if (variant.rung == gpu::Rung::kSingleBlock && variant.features != gpu::Features{})
    variant.rung = gpu::Rung::kTiles;
  return gpu::is_ready(gpu::request_program(variant));
}

void Session::expect_grip() const {
  if (on_gpu() && idle()) (void)has_kernels_for(model().gravity, model().kinematic_viscosity, true);
}

void Session::take_up_kernels(const Settings& wanted) {
  if (const auto* on_gpu = solver_->gpu_control()) adopt(on_gpu->plan());
  if (!on_gpu() || wanted != plan_.asked) change(wanted);
}

void Session::follow_tuning() {
  const glm::dvec3 gravity = tilt_of(tuning.tilt) * scene_.gravity;
  const double nu = tuning.viscosity.value_or(scene_.kinematic_viscosity);
  if (gravity == model().gravity && nu == model().kinematic_viscosity) {
    tilt_in_force_ = tuning.tilt;
    return;
  }
  awaits_kernels_ = !has_kernels_for(gravity, nu, false);
  if (awaits_kernels_) return;
  const auto options = [&] {
    return std::pair(model().has_tilted_gravity(), model().kinematic_viscosity > 0);
  };
  const auto before = options();
  if (!attempt([&] { solver_->retune(gravity, nu); })) {
    tuning = {tilt_in_force_, model().kinematic_viscosity};
    return;
  }
  tilt_in_force_ = tuning.tilt;
  if (options() != before) take_up_kernels(settings());
}

// Another solver for the same scene, which keeps the tuning, the camera and the picture.
void Session::rebuild(const Scene& scene, bool keep_water) {
  Settings safe = plan_.asked;
  safe.kernels = nullptr;
  post([=, this](Solver& old) -> Worker::Finish {
    try {
      Model model = make_model(scene);
      model.gravity = old.model().gravity;
      model.kinematic_viscosity = old.model().kinematic_viscosity;
      const std::shared_ptr<Solver> solver = make_solver(model, backend_, safe);
      if (keep_water) solver->load(old.state());
      return [=, this] {
        const Settings wanted = settings();
        replace_solver(solver);
        has_moved_obstacles_ = keep_water;
        take_up_kernels(wanted);
      };
    } catch (const Error& error) {
      return [this, failure = error.failure()] {
        touch.grip.reset();
        throw Error(failure);
      };
    }
  });
}

void Session::follow_grip() {
  if (!touch.grip) granted_.reset();
  if (!touch.grip || granted_ == touch.grip->obstacle) return;
  const std::size_t obstacle = touch.grip->obstacle;
  const bool can = attempt([&] {
    const Scene scene = with_loose_obstacle(scene_, model(), obstacle);
    awaits_kernels_ = !has_kernels_for(model().gravity, model().kinematic_viscosity, true);
    if (mover_of(model(), obstacle)) {
      granted_ = obstacle;
      has_moved_obstacles_ = true;
      snapshot_.reset();
    } else if (!awaits_kernels_) {
      rebuild(scene, true);
    }
  });
  if (!can) touch.grip.reset();
}

// Two solvers exist while one replaces the other, so between two large ones comes a small one.
void Session::follow_size() {
  constexpr std::int64_t kLarge = 4'000'000;
  if (!wanted_particles_) return;
  const bool by_way_of_small = *wanted_particles_ > kLarge && model().fluid_count > kLarge;
  const std::int64_t particles = by_way_of_small ? kLarge / 100 : *wanted_particles_;
  const auto wanted = std::exchange(wanted_particles_, {});
  if (by_way_of_small && !notice_) wanted_particles_ = wanted;
  opening_ = post([=, this, scene = scene_, asked = settings(), card = card_](Solver&) {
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
  wanted_particles_ = particles;
}

void Session::follow_user() {
  awaits_kernels_ = false;
  if (touch.hand || touch.grip || tuning.tilt != glm::dvec2()) touched_at_ = progress_.time;
  follow_tuning();
  follow_grip();
  follow_size();
}

}  // namespace spillway::app
