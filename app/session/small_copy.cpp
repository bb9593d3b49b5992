#include "app/session/small_copy.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

#include "base/assert.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::app {
namespace {

// A rough count of warp instructions. One pair of particles costs about 32 instructions in one of
// 32 lanes. A grid tests several times as many particles as lie within the support, and most wall
// particles are far from the water.
double work_of_a_step(const Model& model, Neighbors search) {
  const auto fluid = static_cast<double>(model.fluid_count);
  const auto walls = static_cast<double>(model.wall_count);
  if (search == Neighbors::kAllPairs) return fluid * (fluid + 2 * walls);
  return 8 * fluid * model.particles_within(model.support()) + 100 * walls;
}

// The user may have tilted the tank, changed the viscosity or dragged an obstacle.
Model with_fewer_particles(const Model& model, std::int64_t particles) {
  Scene scene = model.scene;
  scene.spacing = spacing_for(scene, particles);
  Model coarser = make_model(scene);
  coarser.gravity = model.gravity;
  coarser.kinematic_viscosity = model.kinematic_viscosity;
  coarser.motions = model.motions;
  // Shifting grows with the disorder of the particles, and a copy has so much that it would
  // diverge.
  coarser.shifting = model.shifting / 100;
  return coarser;
}

// The place along a Z-order curve. Particles that are close on the curve are close in the tank.
std::uint64_t z_order(const Model& model, const Particle& particle) {
  constexpr unsigned kBits = 20;
  if (particle.removed) return std::numeric_limits<std::uint64_t>::max();
  const glm::dvec3 sites = (glm::dvec3(particle.position) - model.bounds.min) / model.spacing;
  const glm::uvec3 site(glm::clamp(sites, 0.0, double{(1U << kBits) - 1}));
  std::uint64_t key = 0;
  for (unsigned bit = kBits; bit-- > 0;) {
    for (int axis = 0; axis < 3; ++axis) key = 2 * key + (site[axis] >> bit & 1U);
  }
  return key;
}

// Takes particles at equal distances along the curve. They stay in their original order, which is
// their order in memory on a rung that does not sort.
std::vector<std::size_t> spread_evenly(const Model& model, const State& state, std::size_t count) {
  // Sorting millions of particles would be slow, so a random part of them is sorted.
  constexpr double kCandidatesForEach = 64;
  std::bernoulli_distribution is_candidate(
      std::min(1.0, kCandidatesForEach * static_cast<double>(count) /
                        static_cast<double>(state.particles.size())));
  std::minstd_rand random(state.progress.step);
  std::vector<std::pair<std::uint64_t, std::size_t>> curve;
  for (std::size_t k = 0; k < state.particles.size(); ++k) {
    if (is_candidate(random)) curve.emplace_back(z_order(model, state.particles[k]), k);
  }
  SPILLWAY_ASSERT(curve.size() >= count);
  std::ranges::sort(curve);

  std::vector<std::size_t> chosen(count);
  for (std::size_t k = 0; k < count; ++k)
    chosen[k] = curve[(2 * k + 1) * curve.size() / (2 * count)].second;
  std::ranges::sort(chosen);
  return chosen;
}

Model affordable_model(const Model& model, Neighbors search, double most_work) {
  constexpr double kFewest = 100;
  Model copy = model;
  // The walls shrink more slowly than the water, so this takes several rounds.
  for (auto wanted = static_cast<double>(model.fluid_count);
       wanted > kFewest && work_of_a_step(copy, search) > most_work;) {
    const double share = most_work / work_of_a_step(copy, search);
    wanted *= std::min(search == Neighbors::kAllPairs ? std::sqrt(share) : share, 0.8);
    Model coarser = with_fewer_particles(model, std::llround(std::max(wanted, kFewest)));
    if (coarser.fluid_count < copy.fluid_count) copy = std::move(coarser);
  }
  return copy;
}

}  // namespace

SmallCopy small_copy(const Model& model, const State& state, Neighbors search, double most_work) {
  SmallCopy copy{affordable_model(model, search, most_work), {}, {}, {}};
  copy.size = {copy.model.fluid_count, model.fluid_count};
  if (!copy.size.is_coarser()) {
    copy.state = state;
    copy.originals.resize(state.particles.size());
    std::iota(copy.originals.begin(), copy.originals.end(), 0);
    return copy;
  }

  copy.originals = spread_evenly(model, state, copy.model.fluid_count);
  for (const std::size_t k : copy.originals) copy.state.particles.push_back(state.particles[k]);
  const float dt = initial_state(copy.model).progress.dt;
  copy.state.progress = {
      .step = state.progress.step,
      .time = state.progress.time,
      .dt = dt,
      .previous_dt = state.progress.step > 0 ? dt : 0,
      .escaped = std::ranges::count_if(copy.state.particles, &Particle::removed),
      .entered = std::llround(particles_entered(copy.model, state.progress.time))};
  copy.state.bodies = state.bodies;
  return copy;
}

Settings settings_for_copy(const gpu::Plan& plan, const gpu::Card& card, Checks checks) {
  Settings settings = plan.chosen;
  settings.rung = plan.rung().name;
  settings.virtual_gpu.arch = card.arch_name();
  settings.virtual_gpu.checks = settings.virtual_gpu.checks && checks == Checks::kOn;
  return settings;
}

}  // namespace spillway::app
