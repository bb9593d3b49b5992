#include "app/session/live_validation.hpp"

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
  if (running() || session.stoppage()) return;
  session.paused = true;
  stepping_ = session.post([this, &session](Solver& solver) -> Worker::Finish {
    Status failure = set_in_motion(solver);
    const auto before = std::make_shared<const State>(solver.state());
    if (!failure) failure = solver.advance({.step = before->progress.step + 1});
    if (failure) return [&session, failure] { session.hold_if(failure); };

    return [this, &session, before, after = std::make_shared<const State>(solver.state())] {
      result_.reset();
      future_ = std::async(std::launch::async,
                           [=, model = session.model(), scene = session.scenes_opened()] {
                             return judge(model, *before, *after, scene);
                           });
    };
  });
}

void LiveValidation::update(Session& session) {
  if (future_.valid() && future_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    result_ = future_.get();
  }
  if (result_ && result_->scene != session.scenes_opened()) result_.reset();
  if (result_ && result_->step != session.progress().step) result_->picture = {};
}

bool LiveValidation::is_current(const Session& session) const {
  return result_ && !result_->picture.empty() && result_->scene == session.scenes_opened();
}

}  // namespace spillway::app
