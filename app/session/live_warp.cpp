#include "app/session/live_warp.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace spillway::app {
namespace {

// Enough for a warp that reads every particle of the largest small copy.
constexpr std::size_t kMostTracedSteps = 400'000;

gpu::Launch launch_named(const gpu::Plan& plan, const std::string& kernel) {
  const std::vector<gpu::Launch> launches = plan.launches();
  const auto found = std::ranges::find(launches, kernel, &gpu::Launch::kernel);
  return found != launches.end() ? *found : plan.force_launch();
}

LiveWarp::Traced trace_warp(const SmallCopy& copy, const Settings& settings, const gpu::Card& card,
                            const gpu::WarpRequest& request, const std::stop_token& stop) {
  LiveWarp::Traced traced{nullptr,
                          launch_named(gpu::make_plan(copy.model, settings, card), request.kernel),
                          request.choice, copy.size, static_cast<float>(copy.model.spacing)};
  vgpu::WarpChoice& choice = traced.choice;
  choice.block = std::min<std::int64_t>(choice.block, traced.launch.blocks - 1);
  choice.warp = std::min<std::int64_t>(choice.warp, std::max(traced.warps_per_block() - 1, 0));
  choice.most_steps = kMostTracedSteps;
  traced.sample = std::make_shared<const gpu::StepSample>(gpu::sample_step(
      copy.model, copy.state, settings, gpu::WarpRequest{traced.launch.kernel, choice}, stop));
  if (!traced.sample->trace.steps.empty()) traced.walk.emplace(traced.sample);
  return traced;
}

}  // namespace

int LiveWarp::Traced::warps_per_block() const {
  return static_cast<int>(divide_up(launch.threads, gpu::kWarpSize));
}

void LiveWarp::choose(const gpu::WarpRequest& request) {
  request_ = request;
  is_new_choice_ = true;
}

void LiveWarp::choose_owner_of(std::size_t particle) {
  SPILLWAY_ASSERT(traced_ && particle < traced_->sample->positions.size());
  const gpu::Plan& plan = traced_->sample->plan;
  auto place = static_cast<std::int64_t>(particle);
  const bool is_wall = place >= traced_->size.copied;
  if (is_wall) place -= traced_->size.copied;
  // The threads of the single block take the wall particles in turns.
  if (plan.rung().is_one_block()) place %= plan.block_size;
  const std::int64_t warp = plan.warp_of(place);
  choose({is_wall ? plan.step.front().kernel : "",
          {static_cast<std::uint32_t>(warp / plan.warps_per_block()),
           static_cast<std::uint32_t>(warp % plan.warps_per_block())}});
}

void LiveWarp::follow_visibility(Session& session, bool is_visible) {
  if (!session.paused) has_paused_the_water_ = false;
  if (std::exchange(is_visible_, is_visible) == is_visible) return;
  if (is_visible) {
    has_paused_the_water_ = !std::exchange(session.paused, true);
    return;
  }
  if (has_paused_the_water_) session.paused = false;
  if (std::exchange(is_running_, false)) {
    task_.clear();
    is_new_choice_ = true;
  }
}

void LiveWarp::start(Session& session) {
  is_new_choice_ = false;
  is_running_ = true;
  plans_ = session.plans_adopted();
  step_ = session.progress().step;
  task_.start(session, [settings = settings_for_copy(session.plan(), session.card(), Checks::kOff),
                        card = session.card(), request = request_](
                           const Model& model, const State& state, const std::stop_token& stop) {
    return trace_warp(small_copy(model, state, settings.neighbors, kWorkOfOneStep), settings, card,
                      request, stop);
  });
}

void LiveWarp::update(Session& session, bool is_visible) {
  follow_visibility(session, is_visible);
  if (std::exchange(scene_, session.scenes_opened()) != session.scenes_opened()) traced_.reset();
  if (!is_visible) return;
  const bool has_moved = session.paused && step_ != session.progress().step;
  if (is_new_choice_ || has_moved || plans_ != session.plans_adopted()) {
    start(session);
  } else if (is_running_ && !task_.running()) {
    is_running_ = false;
    traced_ = task_.value();
    traced_step_ = step_;
    failure_ = traced_ ? traced_->sample->failure : task_.failure();
  }
}

const LiveWarp::Traced* LiveWarp::in_the_water(const Session& session) const {
  const bool is_there =
      is_visible_ && traced_ && traced_->walk && traced_step_ == session.progress().step;
  return is_there ? traced_.get() : nullptr;
}

}  // namespace spillway::app
