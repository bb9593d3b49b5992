// Connects the state machine of settings_change.hpp to the worker, the compiler and the trial.
#include "app/session/background.hpp"
#include "app/session/children.hpp"
#include "app/session/session.hpp"
#include "base/assert.hpp"

namespace spillway::app {

class Session::ChangeActions final : public SettingsChange::Actions {
 public:
  using Request = SettingsChange::Request;

  explicit ChangeActions(Session& session) : session_(session) {}

  void plan(const Request& request) override {
    post_for(request, [this, request](Solver& solver) {
      const auto* on_gpu = solver.gpu_control();
      const gpu::Plan plan = on_gpu != nullptr
                                 ? on_gpu->plan_for(request.settings)
                                 : gpu::make_plan(solver.model(), request.settings, request.card);
      (void)gpu::request_program(plan.variant);
      const Worker::Finish keep_snapshot =
          on_gpu != nullptr && request.needs_trial ? session_.take_snapshot(solver) : nullptr;
      return [=, this] {
        if (keep_snapshot) keep_snapshot();
        session_.change_.planned(request.number, plan);
      };
    });
  }

  bool is_compiled(const gpu::Plan& plan) override {
    return gpu::is_ready(gpu::request_program(plan.variant));
  }

  // With no GPU, the trial is only the compiler's answer.
  void start_trial(const Request& request) override {
    if (!session_.on_gpu()) return;
    const std::shared_ptr<const State> state = session_.snapshots_.latest();
    SPILLWAY_ASSERT(state != nullptr);  // plan() has just taken it
    const Tuning physics{session_.tilt_in_force(), session_.model().kinematic_viscosity};
    child_.start([scene = session_.scene(), physics, state, settings = request.settings,
                  limit = session_.trial_seconds](const std::stop_token& stop) {
      return try_in_child(scene, physics, *state, settings, limit, stop);
    });
  }

  // With no GPU, a plan that the card would refuse is accepted, and its refusal is a prediction.
  std::optional<Trial> verdict(const Request& request, const gpu::Plan& plan) override {
    const bool on_gpu = session_.on_gpu();
    std::optional<Trial> cannot_launch = judge_unlaunched(request.card, plan);
    if (cannot_launch && (on_gpu || cannot_launch->verdict != Verdict::kRefused))
      return cannot_launch;
    if (!on_gpu) return Trial{Verdict::kNotRun};
    if (child_.running()) return std::nullopt;
    return child_.value().value_or(Trial{Verdict::kRefused, child_.failure()});
  }

  void stop_trial() override { child_.clear(); }

  // The solver has the new settings even if a newer request has come meanwhile, so the session
  // always adopts them.
  void apply(const Request& request, const gpu::Plan& plan) override {
    post_for(request, [this, request, plan](Solver& solver) {
      (void)gpu::request_program(plan.variant).get();  // throws after a compile error
      auto* on_gpu = solver.gpu_control();
      if (on_gpu != nullptr) on_gpu->configure(plan.asked);
      return [this, request, configured = on_gpu != nullptr ? on_gpu->plan() : plan] {
        session_.change_.applied(request.number);
        session_.in_force_.card = request.card;
        session_.adopt(configured);
      };
    });
  }

  void report(const Failure& failure) override { session_.turn_down(failure); }

 private:
  // An Error from the job goes to the state machine.
  void post_for(const Request& request, const Job& job) {
    session_.post([this, job, number = request.number](Solver& solver) -> Worker::Finish {
      try {
        return job(solver);
      } catch (const Error& error) {
        return [=, this, failure = error.failure()] { session_.change_.failed(number, failure); };
      }
    });
  }

  Session& session_;
  Background<Trial> child_;
};

std::unique_ptr<SettingsChange::Actions> Session::make_change_actions() {
  return std::make_unique<ChangeActions>(*this);
}

void Session::request(const Settings& settings, const gpu::Card& card) {
  change_.request(settings, card, plan().asked);
  dismiss_notice();
}

void Session::change(const Settings& settings) {
  request(settings, compiling() ? change_.latest().card : card());
}

void Session::choose_card(const gpu::Card& card) { request(settings(), card); }

void Session::tolerate_wrong_kernels() {
  change_.tolerate_wrong_kernels();
  change(change_.tried());
}

}  // namespace spillway::app
