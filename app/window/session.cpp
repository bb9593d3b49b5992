#include "app/window/session.hpp"

#include "sim/gpu/device.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::app {

Session::Session(const Scene& scene, Backend backend, const Settings& settings,
                 const gpu::Card& card)
    : backend_(backend), card_(card) {
  if (backend == Backend::kGpu && card.arch != gpu::require_device().card.arch) {
    throw bad_input("The GPU here is {}. To see the figures for {}, add --backend cpu.",
                    gpu::require_device().card.arch_name(), card.arch_name());
  }
  load(scene, settings);
}

bool Session::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    notice_ = error.failure();
    refused_scene_.reset();
    return false;
  }
}

void Session::dismiss_notice() {
  notice_.reset();
  refused_scene_.reset();
}

void Session::load(const Scene& scene, const Settings& settings) {
  const Model model = make_model(scene);
  std::unique_ptr<Solver> solver = make_solver(model, backend_, settings);
  const auto* on_gpu = dynamic_cast<const gpu::GpuSolver*>(solver.get());
  adopt(on_gpu != nullptr ? on_gpu->plan() : gpu::make_plan(model, settings, card_));
  solver_ = std::move(solver);
  scene_ = scene;
  pending_.reset();
  stoppage_.reset();
  ++scenes_opened_;
}

void Session::adopt(const gpu::Plan& plan) {
  program_ = gpu::request_program(plan.variant).get();
  plan_ = plan;
  resources_ = gpu::resources_of(card_, plan_, *program_);
  if (backend_ != Backend::kGpu) prediction_ = gpu::predict_refusal(card_, plan_, *program_);
  // New settings deserve a new attempt, but cannot mend water that has diverged.
  if (stoppage_ && stoppage_->cause != Cause::kDiverged) stoppage_.reset();
  ++plans_adopted_;
}

void Session::open(const Scene& scene) {
  dismiss_notice();
  if (!attempt([&] { load(scene, Settings(settings())); })) refused_scene_ = scene;
}

void Session::restart() {
  if (attempt([&] { solver_->load(initial_state(solver_->model())); })) stoppage_.reset();
}

void Session::request(const Settings& settings, const gpu::Card& card) {
  dismiss_notice();
  attempt([&] {
    gpu::Plan plan = gpu() != nullptr ? gpu()->plan_for(settings)
                                      : gpu::make_plan(solver_->model(), settings, card);
    gpu::ProgramFuture program = gpu::request_program(plan.variant);
    pending_ = Pending{std::move(plan), card, std::move(program)};
  });
}

void Session::change(const Settings& settings) {
  request(settings, pending_ ? pending_->card : card_);
}

void Session::choose_card(const gpu::Card& card) { request(settings(), card); }

void Session::apply(const Fix& fix) {
  const Settings fixed = fix.settings;  // the fix may be part of the notice that is about to go
  if (const std::optional<Scene> scene = refused_scene_) {
    dismiss_notice();
    if (!attempt([&] { load(*scene, fixed); })) refused_scene_ = scene;
  } else {
    change(fixed);
  }
}

void Session::update() {
  constexpr double kFallsToSettle = 12;
  const double settled = kFallsToSettle * solver_->model().fall_time();
  if (replay && !paused && !stoppage_ && settled > 0 && solver_->progress().time > settled)
    restart();
  if (!pending_ || !gpu::is_ready(pending_->program)) return;
  const Pending ready = std::move(*pending_);
  pending_.reset();
  attempt([&] {
    (void)ready.program.get();  // throws if the compiler refused
    if (gpu() != nullptr) gpu()->configure(ready.plan.asked);
    card_ = ready.card;
    adopt(gpu() != nullptr ? gpu()->plan() : ready.plan);
  });
}

void Session::advance(std::int64_t steps, Timings* timings) {
  if (stoppage_) return;
  Status status = solver_->advance({.step = solver_->progress().step + steps}, timings);
  // Lists that outgrow the memory give way to the grid.
  if (gpu() != nullptr && gpu()->plan().chosen != plan_.chosen) adopt(gpu()->plan());
  stoppage_ = std::move(status);
}

}  // namespace spillway::app
