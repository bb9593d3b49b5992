#include "app/session/settings_change.hpp"

#include <filesystem>

#include "app/session/failures.hpp"
#include "base/assert.hpp"

namespace spillway::app {
namespace {

// Short enough for the Errors panel. The lab's Edit tab shows the whole failure.
Failure notice_of(const Trial& trial) {
  Failure notice = trial.failure.value_or(Failure{});
  const std::vector<gpu::CompileError> errors = gpu::errors_in(notice.message);
  if (!notice.findings.empty()) {
    notice.message = first_finding_of(notice) + " The lab's Edit tab explains it.";
  } else if (!errors.empty()) {
    notice.message =
        fmt::format("{}, line {}: {}.", std::filesystem::path(errors[0].file).filename().string(),
                    errors[0].line, errors[0].message);
  }
  notice.message = fmt::format("{} {}", headline_of(trial.verdict), notice.message);
  return notice;
}

// A register cap changes neither what the kernels compute nor which memory they access.
bool differ_beyond_the_cap(Settings a, const Settings& b) {
  a.max_registers = b.max_registers;
  a.cap_method = b.cap_method;
  return a != b;
}

// The arrows of the diagram in the header.
bool is_transition(SettingsChange::Stage from, SettingsChange::Stage to) {
  using enum SettingsChange::Stage;
  switch (to) {
    case kPlanning:
      return true;
    case kCompiling:
      return from == kPlanning;
    case kTrying:
      return from == kCompiling;
    case kApplying:
      return from == kCompiling || from == kTrying;
    case kIdle:
      return from == kPlanning || from == kTrying || from == kApplying;
  }
  return false;
}

}  // namespace

void SettingsChange::enter(Stage stage) {
  SPILLWAY_ASSERT(is_transition(stage_, stage));
  stage_ = stage;
}

bool SettingsChange::is_latest(int number) const {
  SPILLWAY_ASSERT(number >= 1 && number <= request_.number);
  return number == request_.number;
}

// The child process compiles for itself, so the trial starts as soon as there is a plan.
bool SettingsChange::trial_is_started() const {
  return request_.needs_trial && (stage_ == Stage::kCompiling || stage_ == Stage::kTrying);
}

void SettingsChange::request(const Settings& settings, const gpu::Card& card,
                             const Settings& in_force) {
  if (trial_is_started()) actions_.stop_trial();
  const bool needs_trial = settings.kernels && differ_beyond_the_cap(settings, in_force);
  if (needs_trial || !settings.kernels || settings.kernels != tried_.kernels) trial_.reset();
  request_ = {request_.number + 1, settings, card, needs_trial};
  since_request_ = {};
  enter(Stage::kPlanning);
  actions_.plan(request_);
}

void SettingsChange::planned(int number, const gpu::Plan& plan) {
  if (!is_latest(number)) return;
  enter(Stage::kCompiling);
  plan_ = plan;
  if (request_.needs_trial) actions_.start_trial(request_);
}

void SettingsChange::update() {
  if (stage_ == Stage::kCompiling && actions_.is_compiled(plan_)) {
    if (request_.needs_trial) {
      enter(Stage::kTrying);
    } else {
      start_applying();
    }
  }
  if (stage_ == Stage::kTrying) follow_trial();
}

void SettingsChange::follow_trial() {
  const std::optional<Trial> trial = actions_.verdict(request_, plan_);
  if (!trial) return;
  actions_.stop_trial();
  trial_ = trial;
  tried_ = request_.settings;
  // What the virtual GPU cannot run may still be right, and the compiler's report on it is wanted.
  const bool is_tolerated = trial->verdict == Verdict::kNotRun ||
                            (trial->verdict == Verdict::kWrong && tried_.kernels == tolerated_);
  if (trial->failure && !is_tolerated) {
    enter(Stage::kIdle);
    actions_.report(notice_of(*trial));
  } else {
    start_applying();
  }
}

void SettingsChange::start_applying() {
  SPILLWAY_ASSERT(!request_.needs_trial || (trial_ && tried_ == request_.settings));
  enter(Stage::kApplying);
  actions_.apply(request_, plan_);
}

void SettingsChange::applied(int number) {
  if (!is_latest(number)) return;
  SPILLWAY_ASSERT(stage_ == Stage::kApplying);
  enter(Stage::kIdle);
  seconds_taken_ = since_request_.seconds();
}

void SettingsChange::failed(int number, const Failure& failure) {
  if (is_latest(number)) {
    SPILLWAY_ASSERT(stage_ == Stage::kPlanning || stage_ == Stage::kApplying);
    enter(Stage::kIdle);
  }
  actions_.report(failure);
}

}  // namespace spillway::app
