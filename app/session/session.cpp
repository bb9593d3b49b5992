#include "app/session/session.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/files.hpp"
#include "device/runtime/device.hpp"
#include "sim/io/checkpoint.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::app {

Session::Session(const Scene& scene, Backend backend, const Settings& settings,
                 const gpu::Card& card)
    : backend_(backend), in_force_{.card = card} {
  if (backend == Backend::kGpu && card.arch != gpu::require_device().card.arch) {
    throw bad_input("The GPU here is {}. To see the figures for {}, add --backend cpu.",
                    gpu::require_device().card.arch_name(), card.arch_name());
  }
  load(scene, settings, card)();
}

void Session::resume(State state) {
  SPILLWAY_ASSERT(idle());
  solver_->load(state);
  progress_ = state.progress;
  snapshots_.keep(std::move(state));
}

void Session::turn_down(const Failure& failure) {
  failures_.set_notice(failure);
  opening_.refused = {};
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
  failures_.clear_notice();
  opening_.refused = {};
}

void Session::hold_if(const Status& failure) {
  read_solver();
  if (!failure) return;
  failures_.set_stoppage(*failure);
  if (!failure->findings.empty()) replace_faulted_virtual_gpu(*failure);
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
      read_solver();
    };
  });
}

// Brings the copies up to date after a job.
void Session::read_solver() {
  SPILLWAY_ASSERT(!worker_.running());
  failures_.check_context();
  progress_ = solver_->progress();
  // The solver changes to the grid by itself if its lists outgrow the memory.
  const auto* on_gpu = solver_->gpu_control();
  if (on_gpu != nullptr && on_gpu->plan().chosen != plan().chosen) adopt(on_gpu->plan());
}

void Session::adopt(const gpu::Plan& plan) {
  in_force_.program = gpu::request_program(plan.variant).get();
  in_force_.plan = plan;
  in_force_.resources = gpu::resources_of(card(), plan, *program());
  ++in_force_.count;
  if (!runs_kernels()) failures_.set_prediction(gpu::predict_refusal(card(), plan, *program()));
  failures_.clear_refusal();
}

const gpu::KernelResources& Session::force_kernel() const {
  return *std::ranges::find(
      resources(), plan().force_launch().kernel,
      [](const gpu::KernelResources& kernel) { return kernel.launch.kernel; });
}

void Session::apply(const Fix& fix) {
  // A copy, since the fix may be part of the notice, which is about to be cleared.
  const Settings fixed = fix.settings;
  if (opening_.refused) {
    open_with(opening_.refused, fixed);
  } else {
    change(fixed);
  }
}

void Session::step_once() {
  paused = true;
  if (stoppage()) return;
  post([this, felt = touch_in_force()](Solver& solver) {
    return [this, failure = advance_with(felt, solver, solver.progress().step + 1)] {
      hold_if(failure);
    };
  });
}

void Session::save_checkpoint() {
  if (touched_.has_moved_obstacles) {
    turn_down(
        {Cause::kBadInput,
         "A checkpoint cannot hold a dragged obstacle or a dropped body. Reset undoes both."});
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

Worker::Finish Session::take_snapshot(const Solver& solver) {
  return snapshots_.take(solver, touched_.has_moved_obstacles);
}

State Session::snapshot() const {
  return snapshots_.latest() ? *snapshots_.latest() : initial_state(model());
}

void Session::update() {
  // A plan is made for one scene. Once the new scene is open, the change is requested again.
  if (!opening()) change_.update();
  if (!idle()) return;
  failures_.check_context();
  if (!loss()) follow_user();
  if (stoppage() || loss() || !idle()) return;

  constexpr double kFallsToSettle = 12;
  const double settled = kFallsToSettle * model().fall_time();
  if (replay && !model().is_driven() && !paused && settled > 0 &&
      progress_.time > touched_.time + settled)
    restart();

  if (on_gpu() && !touched_.has_moved_obstacles && snapshots_.next_is_due(progress_))
    post([this](Solver& solver) { return take_snapshot(solver); });
}

}  // namespace spillway::app
