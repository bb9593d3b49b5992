#include "sim/solver.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "sim/divergence.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/step_limits.hpp"
#include "sim/scene/walls.hpp"

namespace spillway {

namespace {

// A motion is sampled, so a new path or a new time step makes it jump by a clearance. That is
// enough to swallow a particle that rests on it.
void keep_glides_in_place(Model& model, const MotionSample& before, double time) {
  const MotionSample after = motion_at(model, time);
  for (std::size_t k = 0; k < model.motions.size(); ++k) {
    std::optional<Glide>& glide = model.motions[k].glide;
    if (!glide) continue;
    const glm::dvec3 jump = after.movers.at(k).offset - before.movers.at(k).offset;
    glide->offset -= jump;
    glide->aim -= jump;
  }
}

void require_room(const Model& model, const Progress& progress) {
  if (static_cast<double>(progress.entered) >= particles_entered(model, progress.time)) return;
  throw Error({Cause::kDiverged,
               fmt::format("At t = {:.5g} s the tank of '{}' is full, and its inlets have no room "
                           "for more water. Add an [[outlet]], or make the tank higher.",
                           progress.time, model.name)});
}

}  // namespace

double Goal::fraction(const Progress& start, const Progress& now) const {
  const double by_steps =
      static_cast<double>(now.step - start.step) / static_cast<double>(step - start.step);
  return std::min(std::max(by_steps, (now.time - start.time) / (time - start.time)), 1.0);
}

void Solver::load(const State& state) {
  if (std::ssize(state.particles) != model_.fluid_count) {
    throw bad_input("The state has {} particles, but the scene '{}' has {}.",
                    state.particles.size(), model_.name, model_.fluid_count);
  }
  if (state.bodies.size() != model_.free_bodies().size()) {
    throw bad_input("The state has {} bodies, but the scene '{}' has {}.", state.bodies.size(),
                    model_.name, model_.free_bodies().size());
  }
  if (const float dt = allowed_step(model_, state); dt < state.progress.dt) {
    State slower = state;
    slower.progress.dt = dt;
    replace_state(slower);
  } else {
    replace_state(state);
  }
}

void Solver::resume(const State& state, std::string_view memory) {
  load(state);
  recall(state, memory);
}

std::vector<Particle> Solver::particles_in(std::span<const Box> boxes) {
  std::vector<Particle> particles = state().particles;
  std::erase_if(particles, [&](const Particle& particle) {
    return particle.removed || std::ranges::none_of(boxes, [&](const Box& box) {
             return box.holds(particle.position);
           });
  });
  return particles;
}

std::function<State()> Solver::state_later() {
  return [now = state()]() mutable { return std::move(now); };
}

Status Solver::advance(Goal goal, Timings* timings) {
  if (std::isnan(goal.time)) return bad_input("The time to stop at is not a number.").failure();
  try {
    while (!goal.reached(progress())) {
      if (Status failure = take_steps(goal, timings)) return failure;
      require_room(model_, progress());
    }
  } catch (const Error& error) {
    return error.failure();
  }
  return {};
}

// As in kernels/hand.cu.
void Solver::stir(const Hand& hand, float grip) {
  State now = state();
  for (Particle& particle : now.particles) {
    const glm::vec3 from_hand = particle.position - hand.point;
    const glm::vec3 outward = from_hand - glm::dot(from_hand, hand.sight) * hand.sight;
    const float near = 1 - glm::dot(outward, outward) / (hand.radius * hand.radius);
    if (particle.removed || !(near > 0)) continue;
    const glm::vec3 wanted =
        hand.velocity - hand.pull * outward / (glm::length(outward) + 0.3F * hand.radius);
    particle.velocity = glm::mix(particle.velocity, wanted, grip * near);
  }
  load(now);
}

void Solver::calm(float most_density_offset, float most_speed) {
  State now = state();
  for (Particle& particle : now.particles) {
    particle.velocity *= most_speed / std::max(glm::length(particle.velocity), most_speed);
    particle.density_offset =
        std::clamp(particle.density_offset, -most_density_offset, most_density_offset);
  }
  replace_state(now);
}

void Solver::steer(std::size_t mover, const Glide& glide) {
  const double time = progress().time;
  const MotionSample before = motion_at(model_, time);
  model_.motions.at(mover).glide = glide;
  keep_glides_in_place(model_, before, time);
  follow_motion();
}

void Solver::push(std::size_t body, glm::vec3 velocity, glm::vec3 angular_velocity) {
  std::vector<BodyState> all = bodies();
  const FreeBody& given = model_.scene.bodies.at(body);
  all[body].velocity = glm::mix(velocity, glm::vec3(), given.locked_axes);
  all[body].angular_velocity = glm::mix(angular_velocity, glm::vec3(), given.locked_angles);
  replace_bodies(all);
}

void Solver::replace_bodies(std::span<const BodyState> bodies) {
  State now = state();
  now.bodies.assign(bodies.begin(), bodies.end());
  load(now);
}

void Solver::retune(glm::dvec3 gravity, double kinematic_viscosity) {
  const auto exchange = [&] {
    const double time = progress().time;
    const MotionSample before = motion_at(model_, time);
    std::swap(model_.gravity, gravity);
    std::swap(model_.kinematic_viscosity, kinematic_viscosity);
    keep_glides_in_place(model_, before, time);
  };
  exchange();
  try {
    follow_physics();
  } catch (const Error&) {
    exchange();
    throw;
  }
}

void Solver::use_integrator(Integrator integrator) {
  const bool has_scenes_courant = model_.courant == model_.scene.courant;
  const bool had_default_scheme = model_.scene.classic_viscosity.has_value();
  model_.scene = with_default_integrator(model_.scene, integrator);
  if (has_scenes_courant) model_.courant = model_.scene.courant;
  if (had_default_scheme) model_.artificial_viscosity = model_.scene.artificial_viscosity;
}

// Thicker water needs a shorter step at once.
void Solver::follow_physics() {
  if (progress().dt <= model_.longest_step()) return;
  State now = state();
  now.progress.dt = static_cast<float>(model_.longest_step());
  replace_state(now);
}

Failure Solver::divergence() const { return divergence_in(model_, state()); }

}  // namespace spillway
