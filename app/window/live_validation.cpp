#include "app/window/live_validation.hpp"

#include <cmath>

#include "render/particle_view.hpp"

namespace spillway::app {
namespace {

// More than the command checks: a sample would leave most of the picture grey.
constexpr std::size_t kMostDrawnInFull = 2'000'000;

LiveValidation::Result judge(const Model& model, const State& before, const State& after,
                             int scene) {
  const Expectation expected = expect_step(model, before, kMostDrawnInFull);
  const StepReport report = judge_step(model, expected, after);
  LiveValidation::Result result{report.checks, expected.ids.size(), after.progress.step, scene, {}};
  paint_state(model, after, Paint::kSpeed, result.picture);
  for (glm::vec4& particle : result.picture) particle.w = render::kNoValue;
  for (std::size_t k = 0; k < expected.ids.size(); ++k) {
    const float error = report.particle_errors[k];
    result.picture[expected.ids[k]].w = std::isnan(error) ? 0 : std::log10(error + 1e-12F);
  }
  return result;
}

}  // namespace

void LiveValidation::start(Session& session) {
  if (running()) return;
  if (session.solver().progress().step == 0) session.advance(1, nullptr);  // see set_in_motion()
  session.attempt([&] {
    State before = session.solver().state();
    session.advance(1, nullptr);
    if (session.stoppage()) return;
    session.paused = true;
    result_.reset();
    future_ = std::async(std::launch::async, judge, session.solver().model(), std::move(before),
                         session.solver().state(), session.scenes_opened());
  });
}

void LiveValidation::update(Session& session) {
  if (running() && future_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    result_ = future_.get();
  }
  if (result_ && result_->scene != session.scenes_opened()) result_.reset();
  if (result_ && result_->step != session.solver().progress().step) result_->picture = {};
}

bool LiveValidation::is_current(const Session& session) const {
  return result_ && !result_->picture.empty() && result_->scene == session.scenes_opened();
}

}  // namespace spillway::app
