// Connects the state machine of settings_change.hpp to the worker, the compiler and the trial.
#include "app/session/background.hpp"
#include "app/session/children.hpp"
#include "app/session/session.hpp"
#include "app/session/virtual_trial.hpp"
#include "app/session/water_task.hpp"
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
          session_.on_gpu() && request.needs_trial ? session_.take_snapshot(solver) : nullptr;
      return [=, this] {
        if (keep_snapshot) keep_snapshot();
        planned_ = plan;
        session_.change_.planned(request.number, plan);
      };
    });
  }

  bool is_compiled(const gpu::Plan& plan) override { return session_.is_compiled(plan.variant); }

  void start_trial(const Request& request) override {
    if (!session_.on_gpu()) {
      virtual_trial_.start(session_,
                           [settings = settings_for_copy(planned_, request.card, Checks::kOn),
                            limit = session_.trial_seconds](const Model& model, const State& state,
                                                            const std::stop_token& stop) {
                             return try_on_small_copy(model, state, settings, limit, stop);
                           });
      return;
    }
    const std::shared_ptr<const State> state = session_.snapshots_.latest();
    SPILLWAY_ASSERT(state != nullptr);  // plan() has just taken it
    const Tuning physics{session_.tilt_in_force(), session_.model().kinematic_viscosity};
    child_.start([scene = session_.scene(), physics, state, settings = request.settings,
                  limit = session_.trial_seconds](const std::stop_token& stop) {
      return try_in_child(scene, physics, *state, settings, limit, stop);
    });
  }

  // While the CPU moves the water, a plan that the card would refuse is accepted without a trial,
  // and its refusal is a prediction.
  std::optional<Trial> verdict(const Request& request, const gpu::Plan& plan) override {
    if (std::optional<Trial> cannot_launch = judge_unlaunched(request.card, plan)) {
      const bool is_accepted =
          !session_.runs_kernels() && cannot_launch->verdict == Verdict::kRefused;
      return is_accepted ? Trial{Verdict::kNotRun} : cannot_launch;
    }
    if (child_.running() || virtual_trial_.running()) return std::nullopt;
    if (session_.on_gpu())
      return child_.value().value_or(Trial{Verdict::kRefused, child_.failure()});
    Trial trial = virtual_trial_.value() ? *virtual_trial_.value()
                                         : Trial{Verdict::kNotRun, virtual_trial_.failure()};
    if (trial.failure) trial.failure->fixes.clear();  // they have the copy's settings
    return trial;
  }

  void stop_trial() override {
    child_.clear();
    virtual_trial_.clear();
  }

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
  gpu::Plan planned_;  // the latest
  Background<Trial> child_;
  WaterTask<Trial> virtual_trial_;
};

std::unique_ptr<SettingsChange::Actions> Session::make_change_actions() {
  return std::make_unique<ChangeActions>(*this);
}

bool Session::is_compiled(const gpu::Variant& variant) {
  return gpu::is_ready(gpu::request_program(variant)) &&
         (backend_ != Backend::kVirtual || virtual_builds_.is_built(variant));
}

void Session::request(const Settings& settings, const gpu::Card& card) {
  change_.request(settings, card, plan().asked);
  dismiss_notice();
}

void Session::change(const Settings& settings) {
  request(settings, compiling() ? change_.latest().card : card());
}

void Session::choose_card(const gpu::Card& card) {
  SPILLWAY_ASSERT(!runs_kernels());  // such a solver keeps its card
  request(settings(), card);
}

void Session::tolerate_wrong_kernels() {
  change_.tolerate_wrong_kernels();
  change(change_.tried());
}

}  // namespace spillway::app
