#include "sim/reference/reference_solver.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/bytes.hpp"
#include "sim/host_memory.hpp"
#include "sim/reference/open_boundaries.hpp"

namespace spillway::reference {
namespace {

constexpr std::string_view kMemoryTag = "doubles1";

struct Exact {
  glm::dvec3 position;
  glm::dvec3 velocity;
  double density;
  glm::dvec3 acceleration;
  double density_rate;
};

}  // namespace

ReferenceSolver::ReferenceSolver(const Model& model) : Solver(model) {
  require_host_memory(model, 450.0 * static_cast<double>(model.fluid_count) +
                                 150.0 * static_cast<double>(model.wall_count));
  walls_ = wall_particles(model);
}

State ReferenceSolver::state() const {
  State state{progress_, {}, bodies_};
  for (const FluidParticle& particle : fluid_)
    state.particles.push_back(to_particle(model(), particle));
  return state;
}

void ReferenceSolver::replace_state(const State& state) {
  progress_ = state.progress;
  bodies_ = state.bodies;
  fluid_.clear();
  for (const Particle& particle : state.particles)
    fluid_.push_back(to_fluid_particle(model(), particle));
}

std::string ReferenceSolver::memory_of_the_run() const {
  std::string bytes(kMemoryTag);
  for (const FluidParticle& particle : fluid_) {
    put(bytes, Exact{particle.position, particle.velocity, particle.density,
                     particle.last_rates.acceleration, particle.last_rates.density_rate});
  }
  return bytes;
}

void ReferenceSolver::recall(const State& /*state*/, std::string_view memory) {
  if (!memory.starts_with(kMemoryTag) ||
      memory.size() != kMemoryTag.size() + fluid_.size() * sizeof(Exact))
    return;
  memory.remove_prefix(kMemoryTag.size());
  for (FluidParticle& particle : fluid_) {
    const auto exact = take<Exact>(memory);
    particle = {exact.position,
                exact.velocity,
                exact.density,
                {exact.acceleration, exact.density_rate},
                particle.removed};
  }
}

std::span<const glm::vec4> ReferenceSolver::picture(Paint paint) {
  paint_state(model(), state(), paint, picture_);
  return picture_;
}

Status ReferenceSolver::take_steps(Goal /*goal*/, Timings* timings) {
  std::vector<std::size_t> everyone(fluid_.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  Step step;
  timed(timings, "rates", [&] {
    step = step_of(model(), progress_, fluid_, walls_, bodies_, everyone, Precision::kDouble);
  });
  Status status;
  timed(timings, "integrate", [&] { status = move_all(step); });
  return status;
}

Status ReferenceSolver::move_all(const Step& step) {
  const auto& [rates, interval, entering] = step;
  double top_speed = limiting_speed_of_bodies(model(), interval.poses);
  if (!(top_speed < 2 * kSpeedLimit * model().sound_speed)) return divergence();
  top_speed = std::max(top_speed, limiting_speed_of_walls(model(), progress_.time + progress_.dt));
  double top_acceleration = 0;
  double top_density_rate = 0;
  for (std::size_t i = 0; i < fluid_.size(); ++i) {
    if (fluid_[i].removed) continue;
    const Move moved = move(model(), fluid_[i], rates[i], progress_, interval);
    if (moved.diverged) return divergence();
    fluid_[i] = moved.particle;
    if (moved.blocked) ++progress_.blocked_moves;
    if (moved.particle.removed) {
      ++(moved.left ? progress_.left : progress_.escaped);
    } else {
      top_speed = std::max(top_speed, limiting_speed(model(), moved.particle));
      top_acceleration = std::max(top_acceleration, glm::length(rates[i].acceleration));
      top_density_rate = std::max(top_density_rate, std::abs(rates[i].density_rate));
    }
  }
  admit(entering, fluid_, progress_);
  for (const FluidParticle& particle : entering)
    top_speed = std::max(top_speed, limiting_speed(model(), particle));
  std::copy_n(interval.poses.begin(), bodies_.size(), bodies_.begin());
  progress_.step += 1;
  progress_.time += progress_.dt;
  progress_.previous_dt = progress_.dt;
  progress_.dt =
      static_cast<float>(time_step(model(), top_speed, top_acceleration, top_density_rate));
  return {};
}

}  // namespace spillway::reference
