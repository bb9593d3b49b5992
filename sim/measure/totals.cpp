#include "sim/measure/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "sim/measure/compartments.hpp"
#include "sim/rank_control.hpp"
#include "sim/scene/poses.hpp"
#include "sim/scene/site_order.hpp"

namespace spillway {
namespace {

// From the tank and the obstacles alone, not from the solids that the solvers test against. `slack`
// allows for their surfaces being rounded to float32.
bool is_trespassing(const Model& model, glm::dvec3 p, double slack) {
  const auto inside = [&](const Box& box, double margin) {
    return glm::all(glm::greaterThanEqual(p, box.min - margin)) &&
           glm::all(glm::lessThanEqual(p, box.max + margin));
  };
  const bool above_open_rim = model.open_top && p.z >= model.tank.max.z - slack;
  const bool in_buffer = std::ranges::any_of(
      model.outlets, [&](const PlacedOutlet& outlet) { return inside(outlet.buffer, slack); });
  return !(inside(model.tank, slack) || above_open_rim || in_buffer) ||
         std::ranges::any_of(model.obstacles, [&](const Box& box) { return inside(box, -slack); });
}

// The work done in compressing a kilogram: the integral of p / density^2, with Tait's p.
double elastic_energy(const Model& model, double density_offset) {
  const double ratio = 1 + density_offset / model.density;
  const double cube = ratio * ratio * ratio;
  return model.stiffness() / model.density * ((cube * cube - 1) / 6 + 1 / ratio - 1);
}

// Particles keep the order in which they were made, so each one's first site is known.
std::int64_t count_crossings(const Model& model, const State& state, std::int64_t first_id) {
  const IndexRange ids{first_id, first_id + std::ssize(state.particles)};
  if (model.is_open() || ids.end > model.fluid_count) return 0;
  const Compartments compartments(model);
  if (!compartments.are_several()) return 0;
  std::atomic<std::int64_t> crossings = 0;
  for_each_site(model.fluid_sites, ids, [&](std::int64_t id, glm::ivec3 site) {
    const Particle& particle = state.particles[id - first_id];
    const auto now = compartments.at(model.site_of(particle.position));
    if (!particle.removed && now && now != compartments.at(site)) ++crossings;
  });
  return crossings;
}

}  // namespace

Energies energies_of(const Model& model, std::span<const Particle> particles,
                     std::span<const BodyState> bodies) {
  const glm::dvec3 g = model.non_periodic_part(model.gravity);
  const double lowest = glm::dot(glm::max(model.tank.min * g, model.tank.max * g), glm::dvec3(1));
  Energies sum;
  const auto add = [&](double mass, glm::dvec3 position, glm::dvec3 velocity) {
    sum.kinetic += 0.5 * mass * glm::dot(velocity, velocity);
    sum.potential += mass * (lowest - glm::dot(g, position));
  };
  for (const Particle& particle : particles) {
    if (particle.removed) continue;
    add(model.mass, particle.position, particle.velocity);
    sum.elastic += model.mass * elastic_energy(model, particle.density_offset);
  }
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    const RigidBody& body = model.rigid_bodies[k];
    add(body.mass, bodies[k].position, bodies[k].velocity);
    const glm::dvec3 omega = glm::conjugate(bodies[k].orientation) * bodies[k].angular_velocity;
    sum.kinetic += 0.5 * glm::dot(omega, body.inertia * omega);
  }
  return sum;
}

Totals totals_of(const Model& model, const State& state) { return totals_of_part(model, state, 0); }

Totals totals_in(Solver& solver) {
  if (auto* ranks = solver.rank_control()) return ranks->totals();
  return totals_of(solver.model(), solver.state());
}

Totals totals_of_part(const Model& model, const State& state, std::int64_t first_id) {
  const MotionSample now = motion_at(model, state.progress.time);
  const std::vector<BodyState> poses = poses_at(model, state.progress.time, state.bodies);
  const double slack = 1e-7 * glm::length(model.tank.max);

  Totals totals;
  totals.trespassers = count_crossings(model, state, first_id);
  for (const Particle& particle : state.particles) {
    if (particle.removed) continue;
    const glm::dvec3 position = particle.position;
    const double speed = glm::length(glm::dvec3(particle.velocity));
    totals.particles += 1;
    // A rigid body pushes a particle out over a few steps, so only a deep one counts.
    const bool in_body = corners_in_bodies(model, now, position, 4 * slack) == 8 ||
                         distance_to_bodies(model, poses, position) < -model.spacing;
    totals.trespassers += in_body || is_trespassing(model, position, slack) ? 1 : 0;
    totals.centre_of_mass += position;
    totals.top_speed = std::max(totals.top_speed, speed);
  }
  totals.energy = energies_of(model, state.particles, state.bodies).total();
  const auto count = static_cast<double>(totals.particles);
  totals.mass = model.mass * count;
  totals.centre_of_mass = model.centre + totals.centre_of_mass / std::max(count, 1.0);
  return totals;
}

std::optional<std::string> energy_warning(const Model& model, const Totals& start,
                                          const Totals& end) {
  constexpr double kMostGain = 0.01;
  // Water at rest with no gravity has no energy to compare with.
  const double rounding = 1e-9 * start.mass * model.sound_speed * model.sound_speed;
  if (model.is_driven() || end.energy <= (1 + kMostGain) * start.energy + rounding)
    return std::nullopt;
  return fmt::format(
      "The water's energy rose from {:.4g} to {:.4g} J{}, though nothing supplies any. That is an "
      "error of the method, so do not trust this result. In the scene's [physics], {}.",
      start.energy, end.energy, model.dimension == 2 ? " a metre" : "",
      model.shifting > 0 ? "lower shifting, or raise density_diffusion"
                         : "lower courant, or raise artificial_viscosity or density_diffusion");
}

}  // namespace spillway
