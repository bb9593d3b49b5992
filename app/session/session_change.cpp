// The way of a change of settings: planned, compiled, tried if the kernels are edited, put in
// force.
#include "app/session/children.hpp"
#include "app/session/session.hpp"

namespace spillway::app {
namespace {

// Short enough for the Errors panel. The lab has the rest.
Failure notice_of(const Trial& trial) {
  Failure notice = trial.failure.value_or(Failure{});
  const std::vector<gpu::CompileError> errors = gpu::errors_in(notice.message);
  if (!errors.empty()) {
    notice.message =
        fmt::format("{}, line {}: {}.", std::filesystem::path(errors[0].file).filename().string(),
                    errors[0].line, errors[0].message);
  }
  notice.message = fmt::format("{} {}", headline_of(trial.verdict), notice.message);
  return notice;
}

// A cap changes neither what the kernels compute nor where they reach.
bool differ_beyond_the_cap(Settings a, const Settings& b) {
  a.max_registers = b.max_registers;
  a.cap_method = b.cap_method;
  return a != b;
}

}  // namespace

void Session::change(const Settings& settings) {
  request(settings, compiling() ? wished_card_ : card_);
}

void Session::choose_card(const gpu::Card& card) { request(settings(), card); }

void Session::tolerate_wrong_kernels() {
  tolerated_ = tried_.kernels;
  change(tried_);
}

void Session::request(const Settings& settings, const gpu::Card& card) {
  wish_ = settings;
  wished_card_ = card;
  dismiss_notice();
  pending_.reset();
  child_.clear();
  since_request_ = {};
  const bool needs_verdict = wish_.kernels && differ_beyond_the_cap(wish_, plan_.asked);
  if (needs_verdict || !wish_.kernels || tried_.kernels != wish_.kernels) trial_.reset();

  changing_ = post([this, needs_verdict, settings = wish_, card = wished_card_,
                    request = ++requests_](Solver& solver) {
    const auto* on_gpu = solver.gpu_control();
    const gpu::Plan plan = on_gpu != nullptr ? on_gpu->plan_for(settings)
                                             : gpu::make_plan(solver.model(), settings, card);
    const Pending pending{plan, gpu::request_program(plan.variant), needs_verdict};
    const bool needs_trial = on_gpu != nullptr && needs_verdict;
    return [=, this, keep_snapshot = needs_trial ? take_snapshot(solver) : nullptr] {
      if (request != requests_) return;
      pending_ = pending;
      if (!needs_trial) return;
      // The child compiles for itself, so it need not wait for our compiler.
      keep_snapshot();
      const Tuning in_force{tilt_in_force_, model().kinematic_viscosity};
      child_.start([scene = scene_, in_force, state = snapshot_, settings,
                    limit = trial_seconds](const std::stop_token& stop) {
        return try_in_child(scene, in_force, *state, settings, limit, stop);
      });
    };
  });
}

// Nothing while the child is still at work.
std::optional<Trial> Session::verdict_so_far(const gpu::Plan& plan) {
  std::optional<Trial> hopeless = judge_unlaunched(wished_card_, plan);
  if (hopeless && (on_gpu() || hopeless->verdict != Verdict::kRefused)) return hopeless;
  if (!on_gpu()) return Trial{Verdict::kNotRun};
  if (child_.running()) return std::nullopt;
  return child_.value().value_or(Trial{Verdict::kRefused, child_.failure()});
}

void Session::move_change_along() {
  if (!pending_ || !gpu::is_ready(pending_->program) || opening()) return;
  const gpu::Plan plan = pending_->plan;
  if (pending_->needs_verdict) {
    trial_ = verdict_so_far(plan);
    if (!trial_) return;
    tried_ = plan.asked;
    child_.clear();
    const bool tolerated = trial_->verdict == Verdict::kWrong && plan.asked.kernels == tolerated_;
    if (trial_->failure && !tolerated) {
      pending_.reset();
      turn_down(notice_of(*trial_));
      return;
    }
  }
  pending_.reset();
  put_in_force(plan);
}

void Session::put_in_force(const gpu::Plan& plan) {
  changing_ = post([this, plan, card = wished_card_](Solver& solver) {
    (void)gpu::request_program(plan.variant).get();  // throws if the compiler refused
    auto* on_gpu = solver.gpu_control();
    if (on_gpu != nullptr) on_gpu->configure(plan.asked);
    return [this, card, in_force = on_gpu != nullptr ? on_gpu->plan() : plan] {
      card_ = card;
      adopt(in_force);
      change_seconds_ = since_request_.seconds();
    };
  });
}

}  // namespace spillway::app
