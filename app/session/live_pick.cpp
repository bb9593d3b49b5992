#include "app/session/live_pick.hpp"

#include <glm/geometric.hpp>

namespace spillway::app {

void LivePick::clear() {
  particle_.reset();
  search_.reset();
  ++round_;
}

void LivePick::look(Session& session, Choice choose) {
  job_ = session.post([this, choose = std::move(choose), round = round_, plan = session.plan(),
                       plans = session.plans_adopted()](Solver& solver) {
    const Stopwatch stopwatch;
    const State state = solver.state();
    const std::optional<std::size_t> particle = choose(state);
    std::optional<gpu::Search> search;
    if (particle) search = gpu::search_of(solver.model(), plan, state, *particle);
    return [=, this, step = state.progress.step, seconds = stopwatch.seconds()] {
      if (round != round_) return;
      particle_ = particle;
      search_ = search;
      seen_ = {step, plans};
      look_seconds_ = seconds;
      since_look_ = {};
    };
  });
}

void LivePick::pick(Session& session, const render::Ray& ray, glm::vec4 cut) {
  clear();
  session.paused = true;
  look(session,
       [ray, cut, reach = static_cast<float>(session.model().spacing)](const State& state) {
         std::optional<std::size_t> best;
         float least = HUGE_VALF;
         for (std::size_t k = 0; k < state.particles.size(); ++k) {
           const Particle& particle = state.particles[k];
           const glm::vec3 away = particle.position - ray.origin;
           const float along = glm::dot(away, ray.direction);
           const float aside = glm::length(away - along * ray.direction);
           if (particle.removed || along < 0 || aside > reach || along + 2 * aside >= least ||
               glm::dot(cut, glm::vec4(particle.position, 1)) > 0)
             continue;
           best = k;
           least = along + 2 * aside;
         }
         return best;
       });
}

void LivePick::update(Session& session) {
  if (std::exchange(scene_, session.scenes_opened()) != session.scenes_opened()) clear();
  const bool is_current = seen_ == std::pair(session.progress().step, session.plans_adopted());
  // It copies the whole state, so it gets at most a fifth of the time.
  const bool is_due = session.paused ? !is_current : since_look_.seconds() > 4 * look_seconds_;
  if (!particle_ || job_.pending() || !is_due) return;
  look(session, [k = *particle_](const State& state) {
    return k < state.particles.size() && !state.particles[k].removed ? std::optional(k)
                                                                     : std::nullopt;
  });
}

}  // namespace spillway::app
