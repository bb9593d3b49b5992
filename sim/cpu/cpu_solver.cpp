#include "sim/cpu/cpu_solver.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/host_memory.hpp"

namespace spillway::cpu {
namespace {

Float3 plain(glm::vec3 v) { return {v.x, v.y, v.z}; }

Grid grid_of(const CellLayout& layout, const std::vector<int>& start) {
  return {plain(layout.origin), layout.width,   layout.side, layout.count.x,
          layout.count.y,       layout.count.z, start.data()};
}

bool touches_solid(const Model& model, glm::dvec3 p, double margin = 0) {
  return std::ranges::any_of(model.solids, [&](const Box& box) {
    const glm::dvec3 outside = glm::max(box.min - p, p - box.max);
    return outside.x <= margin && outside.y <= margin && outside.z <= margin;
  });
}

enum class Fate : std::uint8_t { kMoved, kBlocked, kDiverged };

// As in kernels/motion.cuh, which explains it.
Fate move(const Model& model, float dt, float lead, const Rates& rates, Particle& particle) {
  const glm::vec3 a(rates.acceleration.x, rates.acceleration.y, rates.acceleration.z);
  const float rate = rates.density_rate;
  const glm::vec3 velocity = particle.velocity + dt * (a + lead * (a - particle.acceleration));
  const float offset =
      particle.density_offset + dt * (rate + lead * (rate - particle.density_rate));
  if (!(glm::length(velocity) < kSpeedLimit * model.sound_speed &&
        std::abs(offset) < 0.5 * model.density)) {
    return Fate::kDiverged;
  }

  const glm::vec3 target = particle.position + 0.5F * dt * (particle.velocity + velocity);
  particle = {particle.position, offset, velocity, false, a, rate};
  if (!touches_solid(model, target)) {
    particle.position = target;
    return Fate::kMoved;
  }
  for (int axis = 0; axis < 3; ++axis) {
    glm::vec3 slid = particle.position;
    slid[axis] = target[axis];
    if (touches_solid(model, slid))
      particle.velocity[axis] = 0;
    else
      particle.position = slid;
  }
  return Fate::kBlocked;
}

bool is_over_the_wall(const Model& model, glm::dvec3 p) {
  const Box& bounds = model.bounds;
  return p.x < bounds.min.x || p.x > bounds.max.x || p.y < bounds.min.y || p.y > bounds.max.y;
}

}  // namespace

int thread_count() {
  int count = 0;
#pragma omp parallel reduction(+ : count)
  count += 1;
  return count;
}

CpuSolver::CpuSolver(const Model& model, const PairLoops& loops)
    : Solver(model), loops_(loops), layout_(fluid_cell_layout(model, model.support())) {
  require_host_memory(model, 220.0 * static_cast<double>(model.fluid_count) +
                                 90.0 * static_cast<double>(model.wall_count));
  walls_ = sorted_walls(model, model.support());
  keys_.resize(model.fluid_count);
  rates_.resize(model.fluid_count);
  wall_pressure_.resize(model.wall_count);

  // Lanes past the end of a row get zero weight, but zero times NaN is NaN: all they can read must
  // be a possible particle.
  const std::size_t size = model.total_count() + kPadding;
  density_offset_.resize(size);
  pressure_term_.resize(size);

  for (int axis = 0; axis < 3; ++axis) {
    position_[axis].resize(size);
    velocity_[axis].resize(size);
    std::ranges::transform(walls_.positions, position_[axis].begin() + model.fluid_count,
                           [&](glm::vec3 p) { return p[axis]; });
  }
}

std::span<const glm::vec4> CpuSolver::picture(Paint paint) {
  paint_state(model(), state_, paint, picture_);
  return picture_;
}

Status CpuSolver::take_steps(Goal /*goal*/, Timings* timings) {
  Status status;
  timed(timings, "sort", [&] { sort_fluid(); });
  timed(timings, "wall_pressure", [&] { wet_walls(); });
  timed(timings, "forces", [&] { find_rates(); });
  timed(timings, "integrate", [&] { status = integrate(); });
  return status;
}

// Waking threads costs more than a small scene's step.
bool CpuSolver::worth_threads() const { return model().total_count() > 2000; }

Neighborhood CpuSolver::neighborhood() const {
  const Model& m = model();
  const double h = m.smoothing_length;
  return {
      .columns = {position_[0].data(), position_[1].data(), position_[2].data(),
                  velocity_[0].data(), velocity_[1].data(), velocity_[2].data(),
                  density_offset_.data(), pressure_term_.data()},
      .fluid = grid_of(layout_, table_.start),
      .walls = grid_of(walls_.layout, walls_.start),
      .dimension = m.dimension,
      .gravity = plain(m.gravity),
      .still_water_gradient = plain(m.density * m.gravity / (m.sound_speed * m.sound_speed)),
      .rest_density = static_cast<float>(m.density),
      .support = static_cast<float>(m.support()),
      .gradient_scale = static_cast<float>(m.gradient_scale()),
      .viscosity = static_cast<float>(2 * m.artificial_viscosity * m.sound_speed * h),
      .softening = static_cast<float>(0.01 * h * h),
      .diffusion = static_cast<float>(4 * m.density_diffusion * m.sound_speed * h),
  };
}

void CpuSolver::set_density(std::size_t i, float density_offset) {
  const double density = model().density + density_offset;
  const double ratio = density / model().density;
  const double cube = ratio * ratio * ratio;
  density_offset_[i] = density_offset;
  pressure_term_[i] =
      static_cast<float>(model().stiffness() * (cube * cube * ratio - 1) / (density * density));
}

void CpuSolver::sort_fluid() {
#pragma omp parallel for if (worth_threads())
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Particle& particle = state_.particles[i];
    keys_[i] = particle.removed ? -1 : layout_.index_of(particle.position);
  }
  sort_by_cell(layout_, keys_, table_);
#pragma omp parallel for if (worth_threads())
  for (std::size_t i = 0; i < table_.order.size(); ++i) {
    const Particle& particle = state_.particles[table_.order[i]];
    for (int axis = 0; axis < 3; ++axis) {
      position_[axis][i] = particle.position[axis];
      velocity_[axis][i] = particle.velocity[axis];
    }
    set_density(i, particle.density_offset);
  }
}

// Two loops, because the first one's vector loads stray into the walls that the second writes.
void CpuSolver::wet_walls() {
  const Neighborhood around = neighborhood();
  const auto first = static_cast<int>(model().fluid_count);
  const auto count = static_cast<int>(model().wall_count);
#pragma omp parallel if (worth_threads())
  {
#pragma omp for schedule(dynamic, 256)
    for (int w = 0; w < count; ++w) wall_pressure_[w] = loops_.wall_pressure(around, first + w);
#pragma omp for schedule(dynamic, 1024)
    for (int w = 0; w < count; ++w) {
      const float pressure = wall_pressure_[w];
      set_density(first + w,
                  pressure > 0 ? static_cast<float>(model().density_offset_at(pressure)) : 0);
    }
  }
}

void CpuSolver::find_rates() {
  const Neighborhood around = neighborhood();
  const auto count = static_cast<int>(table_.order.size());
#pragma omp parallel for schedule(dynamic, 128) if (worth_threads())
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 position(position_[0][i], position_[1][i], position_[2][i]);
    rates_[table_.order[i]] =
        loops_.fluid_rates(around, i, touches_solid(model(), position, around.support));
  }
}

Status CpuSolver::integrate() {
  Progress& progress = state_.progress;
  const float lead = progress.previous_dt > 0
                         ? static_cast<float>(model().lead()) * progress.dt / progress.previous_dt
                         : 0;
  float speed = 0;
  float acceleration = 0;
  int blocked = 0;
  int escaped = 0;
  int diverged = 0;
#pragma omp parallel for if (worth_threads()) reduction(max : speed, acceleration) \
    reduction(+ : blocked, escaped, diverged)
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    Particle& particle = state_.particles[i];
    if (particle.removed) continue;
    const Fate fate = move(model(), progress.dt, lead, rates_[i], particle);
    blocked += fate == Fate::kBlocked ? 1 : 0;
    diverged += fate == Fate::kDiverged ? 1 : 0;
    if (is_over_the_wall(model(), particle.position)) {
      particle = {.removed = true};
      ++escaped;
    }
    speed = std::max(speed, glm::length(particle.velocity));
    acceleration = std::max(acceleration, glm::length(particle.acceleration));
  }
  progress.blocked_moves += blocked;
  progress.escaped += escaped;
  if (diverged > 0) return divergence();

  const double h = model().smoothing_length;
  progress.step += 1;
  progress.time += progress.dt;
  progress.previous_dt = progress.dt;
  progress.dt = static_cast<float>(model().courant * std::min(h / (model().signal_speed() + speed),
                                                              std::sqrt(h / acceleration)));
  return {};
}

}  // namespace spillway::cpu
