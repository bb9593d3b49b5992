#include "app/session/session.hpp"

#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/measure/fit.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::app {

Session::Session(const Scene& scene, Backend backend, const Settings& settings,
                 const gpu::Card& card)
    : backend_(backend), card_(card) {
  if (backend == Backend::kGpu && card.arch != gpu::require_device().card.arch) {
    throw bad_input("The GPU here is {}. To see the figures for {}, add --backend cpu.",
                    gpu::require_device().card.arch_name(), card.arch_name());
  }
  load(scene, settings, card)();
}

void Session::resume(State state) {
  solver_->load(state);
  progress_ = state.progress;
  snapshot_ = std::make_shared<const State>(std::move(state));
}

void Session::turn_down(const Failure& failure) {
  notice_ = failure;
  refused_scene_ = {};
  if (failure.cuda_error.starts_with("cudaError")) suspicion_ = failure;
}

bool Session::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    turn_down(error.failure());
    return false;
  }
}

void Session::dismiss_notice() {
  notice_.reset();
  refused_scene_ = {};
}

void Session::hold_if(const Status& failure) {
  catch_up();
  if (failure) stoppage_ = failure;
  if (failure && !failure->cuda_error.empty()) suspicion_ = failure;
}

Ticket Session::post(Job job) {
  return worker_.post([this, job = std::move(job)]() -> Worker::Finish {
    Worker::Finish finish;
    try {
      finish = job(*solver_);
    } catch (const Error& error) {
      finish = [this, failure = error.failure()] { turn_down(failure); };
    }
    return [this, finish] {
      if (finish) attempt(finish);
      catch_up();
    };
  });
}

void Session::check_context() {
  const Status fault = std::exchange(suspicion_, {});
  if (fault && gpu::context_is_lost()) loss_ = fault;
}

void Session::catch_up() {
  check_context();
  progress_ = solver_->progress();
  // Lists that outgrow the memory give way to the grid.
  const auto* on_gpu = solver_->gpu_control();
  if (on_gpu != nullptr && on_gpu->plan().chosen != plan_.chosen) adopt(on_gpu->plan());
}

// A scene starts on the built-in kernels. Edited ones follow once they have been tried on it.
Worker::Finish Session::load(const Scene& scene, const Settings& settings, const gpu::Card& card) {
  Settings safe = settings;
  safe.kernels = nullptr;
  const Model model = make_model(scene);
  const std::int64_t most =
      std::max(spillway::most_particles(scene, model, backend_), model.fluid_count);
  const std::shared_ptr<Solver> solver = make_solver(model, backend_, safe);
  const auto* on_gpu = solver->gpu_control();
  const gpu::Plan plan = on_gpu != nullptr ? on_gpu->plan() : gpu::make_plan(model, safe, card);
  (void)gpu::request_program(plan.variant).get();

  return [=, this] {
    const Settings wanted = compiling() ? wish_ : settings;
    const bool more_to_do = compiling() || settings.kernels;
    replace_solver(solver);
    if (scene.name != scene_.name) {
      tuning = {};
      most_particles_ = most;
    }
    scene_ = scene;
    touch = {};
    tilt_in_force_ = {};
    adopt(plan);
    ++scenes_opened_;
    if (more_to_do) change(wanted);
  };
}

void Session::replace_solver(const std::shared_ptr<Solver>& solver) {
  // Freeing the old one's memory is slow work too.
  worker_.post([old = std::exchange(solver_, solver)]() mutable {
    old.reset();
    return Worker::Finish();
  });
  progress_ = solver->progress();
  touched_at_ = progress_.time;
  snapshot_.reset();
  stoppage_.reset();
  granted_.reset();
  has_moved_obstacles_ = false;
}

void Session::adopt(const gpu::Plan& plan) {
  program_ = gpu::request_program(plan.variant).get();
  plan_ = plan;
  resources_ = gpu::resources_of(card_, plan_, *program_);
  if (!on_gpu()) prediction_ = gpu::predict_refusal(card_, plan_, *program_);
  // New settings deserve a new attempt, but cannot mend water that has diverged.
  if (stoppage_ && stoppage_->cause != Cause::kDiverged) stoppage_.reset();
  ++plans_adopted_;
}

void Session::open(const std::function<Scene()>& make_scene) { open_with(make_scene, settings()); }

Worker::Finish Session::load_or_refuse(const std::function<Scene()>& make_scene,
                                       const Settings& settings, const gpu::Card& card) {
  try {
    return load(make_scene(), settings, card);
  } catch (const Error& error) {
    return [=, this, failure = error.failure()] {
      turn_down(failure);
      refused_scene_ = make_scene;
    };
  }
}

void Session::open_with(const std::function<Scene()>& make_scene, const Settings& settings) {
  opening_ =
      post([=, this, card = card_](Solver&) { return load_or_refuse(make_scene, settings, card); });
  wanted_particles_.reset();
  dismiss_notice();
}

void Session::apply(const Fix& fix) {
  const Settings fixed = fix.settings;  // the fix may be part of the notice that is about to go
  if (refused_scene_) {
    open_with(refused_scene_, fixed);
  } else {
    change(fixed);
  }
}

void Session::restart() {
  if (opening()) return;
  if (has_moved_obstacles_) {
    touch.grip.reset();
    rebuild(scene_, false);
    return;
  }
  post([this](Solver& solver) {
    solver.load(initial_state(solver.model()));
    return [this] {
      stoppage_.reset();
      snapshot_.reset();
      touched_at_ = 0;
    };
  });
}

void Session::step_once() {
  paused = true;
  if (stoppage_) return;
  post([this, felt = touch_in_force()](Solver& solver) {
    return [this, failure = advance_with(felt, solver, solver.progress().step + 1)] {
      hold_if(failure);
    };
  });
}

void Session::save_checkpoint() {
  if (has_moved_obstacles_) {
    turn_down({Cause::kBadInput,
               "A checkpoint cannot hold an obstacle that was dragged. Reset puts it back."});
    return;
  }
  post([this](Solver& solver) {
    const std::string name = unused_name("spillway", ".checkpoint");
    spillway::save_checkpoint(name, solver.model(), {solver.state(), solver.memory_of_the_run()});
    return [this, name] {
      last_checkpoint_ = name;
      since_checkpoint_ = {};
    };
  });
}

Worker::Finish Session::take_snapshot(Solver& solver) {
  const Stopwatch stopwatch;
  auto state = std::make_shared<const State>(has_moved_obstacles_ ? initial_state(solver.model())
                                                                  : solver.state());
  return [this, state, seconds = stopwatch.seconds()] {
    snapshot_ = state;
    snapshot_seconds_ = seconds;
    since_snapshot_ = {};
  };
}

State Session::snapshot() const { return snapshot_ ? *snapshot_ : initial_state(model()); }

void Session::update() {
  move_change_along();
  if (!idle()) return;
  check_context();
  if (!loss_) follow_user();
  if (stoppage_ || loss_ || !idle()) return;

  constexpr double kFallsToSettle = 12;
  const double settled = kFallsToSettle * model().fall_time();
  if (replay && !model().is_driven() && !paused && settled > 0 &&
      progress_.time > touched_at_ + settled)
    restart();

  // Snapshots take at most a hundredth of the time.
  const bool has_moved = progress_.step != (snapshot_ ? snapshot_->progress.step : 0);
  if (on_gpu() && has_moved && !has_moved_obstacles_ &&
      since_snapshot_.seconds() > std::max(2.0, 100 * snapshot_seconds_)) {
    since_snapshot_ = {};
    post([this](Solver& solver) { return take_snapshot(solver); });
  }
}

}  // namespace spillway::app
