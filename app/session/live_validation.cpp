#include "app/session/live_validation.hpp"

#include <cmath>
#include <utility>

#include "render/particle_view.hpp"
#include "sim/gpu/step_sample.hpp"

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

// The water itself takes no step, so the errors are drawn on the particles that were copied.
LiveValidation::Result judge_on_copy(const Settings& settings, int scene, const Model& model,
                                     const State& state, const std::stop_token& stop) {
  const SmallCopy copy = small_copy(model, state, settings.neighbors, kWorkOfOneStep);
  const auto solver = gpu::make_background_solver(copy.model, copy.state, settings, stop);
  require(set_in_motion(*solver));
  const State before = solver->state();
  require(solver->advance({.step = before.progress.step + 1}));

  LiveValidation::Result result = judge(copy.model, before, solver->state(), scene);
  const std::vector<glm::vec4> of_copy = std::exchange(result.picture, {});
  paint_state(model, state, Paint::kSpeed, result.picture);
  for (glm::vec4& particle : result.picture) particle.w = render::kNoValue;
  for (std::size_t k = 0; k < of_copy.size(); ++k)
    result.picture[copy.originals[k]].w = of_copy[k].w;
  result.step = state.progress.step;
  result.backend = Backend::kVirtual;
  result.size = copy.size;
  return result;
}

}  // namespace

void LiveValidation::start(Session& session) {
  if (session.runs_kernels()) {
    start_on_own_backend(session);
  } else if (!running() && !session.stoppage()) {
    session.paused = true;
    result_.reset();
    is_on_virtual_gpu_ = true;
    const Settings settings = settings_for_copy(session.plan(), session.card(), Checks::kOn);
    virtual_step_.start(session, std::bind_front(judge_on_copy, settings, session.scenes_opened()));
  }
}

void LiveValidation::start_on_own_backend(Session& session) {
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
    result_->backend = session.backend();
  }
  if (is_on_virtual_gpu_ && !virtual_step_.running()) {
    is_on_virtual_gpu_ = false;
    if (const auto result = virtual_step_.value()) result_ = std::move(*result);
    if (const Status& failure = virtual_step_.failure()) {
      const std::string why =
          failure->findings.empty() ? failure->message : first_finding_of(*failure);
      session.attempt([&] { throw Error({failure->cause, "No step could be checked. " + why}); });
    }
  }
  if (result_ && result_->scene != session.scenes_opened()) result_.reset();
  if (result_ && result_->step != session.progress().step) result_->picture = {};
}

bool LiveValidation::is_current(const Session& session) const {
  return result_ && !result_->picture.empty() && result_->scene == session.scenes_opened();
}

}  // namespace spillway::app
