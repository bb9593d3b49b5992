#include "app/session/live_counts.hpp"

#include <algorithm>
#include <utility>

namespace spillway::app {
namespace {

bool have_same_settings(const LiveCounts::Subject& a, const LiveCounts::Subject& b) {
  return a.plan.chosen == b.plan.chosen && a.card.arch == b.card.arch;
}

LiveCounts::Counted count_step(const SmallCopy& copy, const LiveCounts::Subject& subject,
                               const std::stop_token& stop) {
  const Settings settings = settings_for_copy(subject.plan, subject.card, Checks::kOff);
  LiveCounts::Counted counted{
      subject, gpu::sample_step(copy.model, copy.state, settings, {}, stop), {}};
  for (const vgpu::KernelCounts& launch : counted.sample.launches) counted.total += launch.counters;
  return counted;
}

// Nothing if the earlier settings no longer run, which can happen after a change of the physics.
std::optional<LiveCounts::Counted> count_earlier_step(const SmallCopy& copy,
                                                      const LiveCounts::Subject& subject,
                                                      const std::stop_token& stop) {
  try {
    LiveCounts::Counted counted = count_step(copy, subject, stop);
    require(counted.sample.failure);
    return counted;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void LiveCounts::follow_settings(const Session& session) {
  if (std::exchange(plans_, session.plans_adopted()) == session.plans_adopted()) return;
  const Subject last = std::exchange(
      now_, {session.plan(), session.card(), session.force_kernel(),
             !gpu::predict_refusal(session.card(), session.plan(), *session.program())});
  if (std::exchange(scene_, session.scenes_opened()) != session.scenes_opened()) {
    before_.reset();
    result_.reset();
  } else if (last.can_launch && !have_same_settings(last, now_)) {
    before_ = last;
  }
  task_.clear();
  is_running_ = is_current_ = false;
  failure_.reset();
}

// While only the water changes, sampling takes at most a twentieth of one core's time.
bool LiveCounts::is_due(const Session& session) const {
  if (session.compiling() || session.opening()) return false;
  if (!is_current_) return true;
  return !failure_ && session.progress().step != sampled_step_ &&
         since_start_.seconds() > std::max(5.0, 20 * cost_seconds_);
}

void LiveCounts::start(Session& session) {
  is_running_ = true;
  sampled_step_ = session.progress().step;
  since_start_ = {};
  const bool compares = now_.can_launch && before_ && !have_same_settings(*before_, now_);
  task_.start(session, [now = now_, before = compares ? before_ : std::nullopt](
                           const Model& model, const State& state, const std::stop_token& stop) {
    const bool had_all_pairs = before && before->plan.chosen.neighbors == Neighbors::kAllPairs;
    const SmallCopy copy =
        small_copy(model, state, had_all_pairs ? Neighbors::kAllPairs : now.plan.chosen.neighbors,
                   kWorkOfOneStep);
    Result result{count_step(copy, now, stop), {}, copy.size};
    if (before && !result.now.sample.failure)
      result.before = count_earlier_step(copy, *before, stop);
    return result;
  });
}

void LiveCounts::collect() {
  is_running_ = false;
  is_current_ = true;
  cost_seconds_ = since_start_.seconds();
  result_ = task_.value();
  failure_ = task_.failure();
}

void LiveCounts::update(Session& session, bool is_visible) {
  follow_settings(session);
  if (!is_visible) {
    if (std::exchange(is_running_, false)) task_.clear();
  } else if (!is_running_) {
    if (is_due(session)) start(session);
  } else if (!task_.running()) {
    collect();
  }
}

}  // namespace spillway::app
