#include "sim/cpu/cpu_solver.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <glm/geometric.hpp>

#include "base/assert.hpp"
#include "sim/cpu/eddy_viscosity.hpp"
#include "sim/cpu/plain_data.hpp"
#include "sim/host_memory.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway::cpu {
namespace {

// The leapfrog's second pass searches half a step after the sort.
double longest_reach(const Model& model) {
  return model.support() +
         (model.is_leapfrog() ? 0.501 * kLongestMove * model.smoothing_length : 0);
}

// The rate at which the absorbing zones slow the water; kernels/absorption.cuh explains it.
double absorption_at(const Model& model, glm::dvec3 position) {
  if (model.scene.absorbing_zones.empty()) return 0;
  double rate = 0;
  for (const AbsorbingZone& zone : model.scene.absorbing_zones) {
    const glm::dvec3 span = zone.end - zone.start;
    const double share =
        glm::dot(position + model.centre - zone.start, span) / glm::dot(span, span);
    if (share > 0) rate += zone.rate * std::min(share * share, 1.0);
  }
  return std::min(rate, model.buffer_rate());
}

// Waking threads costs more than a small scene's step.
int most_threads_for(const Model& model) { return model.total_count() > 2000 ? thread_count() : 1; }

}  // namespace

CpuSolver::CpuSolver(const Model& model, const PairLoops& loops)
    : Solver(model),
      loops_(loops),
      ranges_(model.ranges()),
      tuner_(most_threads_for(model)),
      layout_(fluid_cell_layout(model, longest_reach(model))),
      near_water_(model, longest_reach(model)) {
  require_host_memory(model, 220.0 * static_cast<double>(model.fluid_count) +
                                 90.0 * static_cast<double>(model.wall_count));
  walls_ = sorted_walls(model, longest_reach(model));
  SPILLWAY_ASSERT(std::ssize(walls_.positions) == ranges_.walls().size());
  keys_.resize(model.fluid_count);
  is_near_wall_.resize(model.fluid_count);
  rates_.resize(model.fluid_count);
  wall_states_.resize(model.wall_count);

  // Lanes past the end of a row get zero weight, but zero times NaN is NaN: all they can read must
  // be a possible particle.
  const std::size_t size = ranges_.all().size() + kPadding;
  density_offset_.resize(size);
  pressure_term_.resize(size);
  if (model.scene.roughness > 0) eddy_viscosity_.resize(size);

  for (int axis = 0; axis < 3; ++axis) {
    position_[axis].resize(size);
    velocity_[axis].resize(size);
    std::ranges::transform(walls_.positions, position_[axis].begin() + ranges_.walls().begin,
                           [&](glm::vec3 p) { return p[axis]; });
  }
}

std::span<const glm::vec4> CpuSolver::picture(Paint paint) {
  paint_state(model(), state_, paint, picture_);
  return picture_;
}

Status CpuSolver::take_steps(Goal /*goal*/, Timings* timings) {
  const Stopwatch stopwatch;
  const std::clock_t cpu_start = std::clock();
  Status status;
  start_step(timings, state_.particles.size());
  const std::vector<Particle> entering = entering_particles(model(), progress(), inlet_densities());
  if (model().is_leapfrog()) {
    timed(timings, "forces", [&] {
      find_rates(loops_.rates_without_pressure, false);
      find_reactions(loops_.rates_without_pressure);
      steer_buffers();
      go_to_midstep();
    });
    timed(timings, "midstep_walls", [&] { extrapolate_walls(); });
    timed(timings, "pressure_force", [&] {
      find_rates(loops_.pressure_rates, true);
      find_reactions(loops_.pressure_rates);
      steer_inflow();
    });
  } else {
    timed(timings, "forces", [&] { find_rates(loops_.fluid_rates, true); });
  }
  timed(timings, "integrate", [&] { status = integrate(entering); });
  tuner_.add_step(stopwatch.seconds(),
                  static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
  return status;
}

void CpuSolver::start_step(Timings* timings, std::size_t count) {
  now_ = motion_at(model(), state_.progress.time);
  margin_ = 0;
  is_in_buffer_.clear();
  move_walls();
  place_bodies(0);
  timed(timings, "sort", [&] {
    sort_fluid();
    near_water_.mark(std::span(state_.particles).first(count));
  });
  timed(timings, "wall_pressure", [&] { extrapolate_walls(); });
}

Neighborhood CpuSolver::neighborhood() const {
  const Model& m = model();
  const double h = m.smoothing_length;
  return {
      .columns = {position_[0].data(), position_[1].data(), position_[2].data(),
                  velocity_[0].data(), velocity_[1].data(), velocity_[2].data(),
                  density_offset_.data(), pressure_term_.data()},
      .fluid = grid_of(layout_, table_.start.data()),
      .walls = grid_of(walls_.layout, walls_.start.data()),
      .first_wall = static_cast<int>(ranges_.walls().begin),
      .first_moving_wall = static_cast<int>(ranges_.moving_walls.begin),
      .mover_count = static_cast<int>(m.motions.size()),
      .mover_offsets = mover_offsets_.data(),
      .dimension = m.dimension,
      .period = plain(m.period),
      .density_per_body_force = static_cast<float>(m.density / (m.sound_speed * m.sound_speed)),
      .laminar = static_cast<float>(4 * m.kinematic_viscosity),
      .shifting = static_cast<float>(m.shifting * h * m.sound_speed),
      .with_wall_velocity = m.walls_have_velocity(),
      .rest_density = static_cast<float>(m.density),
      .support = static_cast<float>(m.support()),
      .gradient_scale = static_cast<float>(m.gradient_scale()),
      .viscosity = static_cast<float>(2 * m.artificial_viscosity * m.sound_speed * h),
      .softening = static_cast<float>(0.01 * h * h),
      .diffusion = static_cast<float>(4 * m.density_diffusion * m.sound_speed * h),
      .margin = margin_,
      .riemann_dissipation = static_cast<float>(m.scene.riemann_dissipation),
      .laminar_speed = static_cast<float>(m.laminar_speed()),
      .sound_speed = static_cast<float>(m.sound_speed),
      .rough_friction = static_cast<float>(wall_law_.rough * wall_law_.length / m.density),
      .smooth_friction = static_cast<float>(wall_law_.smooth * wall_law_.length / m.density),
      .eddy_viscosity = eddy_viscosity_.empty() ? nullptr : eddy_viscosity_.data(),
      .bodies = body_grids_.data(),
      .body_count = static_cast<int>(body_grids_.size()),
      .diffuses_into_walls = m.scene.scheme == Scheme::kClassic,
      .has_central_viscosity = m.has_central_viscosity(),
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
#pragma omp parallel for num_threads(tuner_.threads())
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Particle& particle = state_.particles[i];
    keys_[i] = particle.removed ? -1 : layout_.index_of(particle.position);
  }
  sort_by_cell(layout_, keys_, table_);
  const bool always_near_walls =
      model().is_periodic() || !model().bodies.empty() || !model().rigid_bodies.empty();
  const double reach = longest_reach(model());
#pragma omp parallel for num_threads(tuner_.threads())
  for (std::size_t i = 0; i < table_.order.size(); ++i) {
    const Particle& particle = state_.particles[table_.order[i]];
    for (int axis = 0; axis < 3; ++axis) {
      position_[axis][i] = particle.position[axis];
      velocity_[axis][i] = particle.velocity[axis];
    }
    set_density(i, particle.density_offset);
    if (!eddy_viscosity_.empty()) eddy_viscosity_[i] = eddy_viscosity_of(model(), particle);
    rates_[table_.order[i]] = {};
    is_near_wall_[i] =
        always_near_walls || touches_solid(model(), particle.position, reach) ? 1 : 0;
  }
}

void CpuSolver::move_walls() {
  if (model().motions.empty()) return;
  std::ranges::transform(now_.movers, mover_offsets_.begin(),
                         [](const Pose& pose) { return plain(pose.offset); });
  for (std::size_t w = 0; w < walls_.details.size(); ++w) {
    const WallParticle& wall = walls_.details[w];
    if (wall.mover == kFixed) continue;
    const glm::vec3 position = wall.rest + vector(mover_offsets_.at(wall.mover));
    for (int axis = 0; axis < 3; ++axis)
      position_[axis][ranges_.walls().begin + w] = position[axis];
  }
}

glm::dvec3 CpuSolver::body_force(glm::dvec3 position) const {
  if (!model().tank_motion) return now_.gravity;
  const glm::dvec3 arm = position - model().pivot();
  return now_.gravity - glm::cross(now_.angular_acceleration, arm) -
         glm::cross(now_.angular_velocity, glm::cross(now_.angular_velocity, arm));
}

// The terms that need no neighbours: the body force and the Coriolis force.
glm::dvec3 CpuSolver::own_acceleration(glm::dvec3 body_force, glm::dvec3 velocity) const {
  return body_force - 2.0 * glm::cross(now_.angular_velocity, velocity);
}

void CpuSolver::set_boundary_velocity(int wall) {
  const WallParticle& details = walls_.details[wall];
  glm::vec3 velocity = details.mover == kFixed ? details.velocity
                                               : glm::vec3(now_.movers.at(details.mover).velocity);
  glm::vec3 normal = details.normal;
  if (details.rigid_body >= 0) {
    const BodyState& pose = poses_[details.rigid_body];
    velocity = pose.velocity + glm::cross(pose.angular_velocity, pose.orientation * details.arm);
    normal = pose.orientation * normal;
  }
  if (model().slip != Slip::kPlain && wall_states_[wall].has_fluid_neighbors) {
    const glm::vec3 water = vector(wall_states_[wall].velocity);
    const glm::vec3 relative = velocity - water;
    const glm::vec3 tangential = relative - glm::dot(relative, normal) * normal;
    velocity += model().slip == Slip::kFree ? -tangential : tangential;
  }
  for (int axis = 0; axis < 3; ++axis)
    velocity_[axis][ranges_.walls().begin + wall] = velocity[axis];
}

// Two loops, because the first one's vector loads also read the walls that the second writes.
void CpuSolver::extrapolate_walls() {
  const Neighborhood around = neighborhood();
  const auto first = static_cast<int>(ranges_.walls().begin);
  const auto count = static_cast<int>(ranges_.walls().size());
  const glm::dvec3 non_periodic = model().non_periodic_part(glm::dvec3(1));
  const bool has_details = !walls_.details.empty();
#pragma omp parallel num_threads(tuner_.threads())
  {
#pragma omp for schedule(dynamic, 256)
    for (int w = 0; w < count; ++w) {
      wall_states_[w] = {};
      if (!near_water_.holds(position_of(first + w))) continue;
      glm::dvec3 force = non_periodic * body_force(position_of(first + w));
      if (has_details && walls_.details[w].mover != kFixed)
        force -= glm::dvec3(now_.movers.at(walls_.details[w].mover).acceleration);
      wall_states_[w] = loops_.wall_state(around, first + w, plain(force));
    }
#pragma omp for schedule(dynamic, 1024)
    for (int w = 0; w < count; ++w) {
      if (has_details) set_boundary_velocity(w);
      const float pressure = wall_states_[w].pressure;
      if (pressure > 0) {
        set_density(first + w, static_cast<float>(model().density_offset_at(pressure)));
      } else {
        density_offset_[first + w] = pressure_term_[first + w] = 0;
      }
    }
  }
}

// Adds one pass over the neighbours to the rates.
void CpuSolver::find_rates(decltype(PairLoops::fluid_rates) pass, bool with_body_force,
                           const std::function<bool(int id)>& is_wanted) {
  const Neighborhood around = neighborhood();
  const auto count = static_cast<int>(table_.order.size());
  const glm::dvec3 non_periodic = model().non_periodic_part(glm::dvec3(1));
#pragma omp parallel for schedule(dynamic, 128) num_threads(tuner_.threads())
  for (int i = 0; i < count; ++i) {
    if (!is_in_buffer_.empty() && is_in_buffer_[i] != 0) continue;
    if (is_wanted && !is_wanted(table_.order[i])) continue;
    const glm::dvec3 position = position_of(i);
    const glm::dvec3 force = body_force(position);
    const glm::dvec3 velocity(velocity_[0][i], velocity_[1][i], velocity_[2][i]);
    const Rates found = pass(around, i, is_near_wall_[i] != 0, plain(non_periodic * force));
    const glm::vec3 own = with_body_force ? own_acceleration(force, velocity)
                                          : -absorption_at(model(), position) * velocity;
    Rates& rates = rates_[table_.order[i]];
    rates = {plain(vector(rates.acceleration) + (vector(found.acceleration) + own)),
             rates.density_rate + found.density_rate,
             plain(vector(rates.shift) + vector(found.shift))};
  }
}

// Only the sorted copy moves. Its particles keep their cells, so the search must reach further.
void CpuSolver::go_to_midstep() {
  const Progress& progress = state_.progress;
  const double half_step = 0.5 * progress.dt;
  const auto density_seconds =
      static_cast<float>(0.5 * progress.previous_dt + model().extrapolation_factor() * progress.dt +
                         model().damping_time());
  float speed = 0;
#pragma omp parallel for num_threads(tuner_.threads()) reduction(max : speed)
  for (std::size_t i = 0; i < table_.order.size(); ++i) {
    const Particle& particle = state_.particles[table_.order[i]];
    const float own_speed = glm::length(particle.velocity);
    if (!std::isfinite(own_speed)) continue;  // it has no cell to go to, and the step will diverge
    for (int axis = 0; axis < 3; ++axis) {
      position_[axis][i] = static_cast<float>(position_[axis][i] + half_step * velocity_[axis][i]);
      velocity_[axis][i] += 0.5F * progress.dt * particle.acceleration[axis];  // for Coriolis
    }
    set_density(i, density_offset_[i] + density_seconds * rates_[table_.order[i]].density_rate);
    speed = std::max(speed, own_speed);
  }
  margin_ = static_cast<float>(half_step * speed);
  now_ = motion_at(model(), state_.progress.time + half_step);
  move_walls();
  place_bodies(0.5F * progress.dt);
}

Step CpuSolver::step_with_bodies() {
  const Progress& progress = state_.progress;
  const float extrapolation_factor =
      progress.previous_dt > 0 && !model().is_leapfrog()
          ? static_cast<float>(model().extrapolation_factor()) * progress.dt / progress.previous_dt
          : 0;
  return {progress.dt,
          extrapolation_factor,
          motion_at(model(), progress.time),
          motion_at(model(), progress.time + progress.dt),
          model().is_leapfrog() ? 0.5F * (progress.previous_dt + progress.dt) : progress.dt,
          moved_bodies()};
}

// Moves the first `count` particles of the state.
StepSummary CpuSolver::move_water(const Step& step, std::size_t count) {
  const auto is_sound = [&](const BodyState& pose) {
    return std::isfinite(glm::length(pose.velocity) + glm::length(pose.angular_velocity));
  };
  const double of_bodies = extra_speed_of_bodies(model(), step.poses);
  if (!std::ranges::all_of(step.poses, is_sound) ||
      of_bodies > 2 * kSpeedLimit * model().sound_speed)
    return {.diverged = true};
  auto speed = static_cast<float>(
      std::max(of_bodies, extra_speed_of_walls(model(), state_.progress.time + step.dt)));
  float acceleration = 0;
  float density_rate = 0;
  int blocked = 0;
  int escaped = 0;
  int left = 0;
  int diverged = 0;
#pragma omp parallel for num_threads(tuner_.threads()) reduction( \
        max : speed, acceleration, density_rate) reduction(+ : blocked, escaped, left, diverged)
  for (std::size_t i = 0; i < count; ++i) {
    Particle& particle = state_.particles[i];
    if (particle.removed) continue;
    const Fate fate = move(model(), step, rates_[i], particle);
    blocked += fate == Fate::kBlocked ? 1 : 0;
    diverged += fate == Fate::kDiverged ? 1 : 0;
    const bool is_out = has_left(model(), particle.position);
    if (is_out || is_over_the_wall(model(), particle.position)) {
      particle = {.removed = true};
      ++(is_out ? left : escaped);
    }
    speed = std::max(speed, extra_speed(model(), particle));
    acceleration = std::max(acceleration, glm::length(particle.acceleration));
    density_rate = std::max(density_rate, std::abs(particle.density_rate));
  }
  return {speed, acceleration, density_rate, 0, blocked, escaped, left, diverged > 0};
}

void CpuSolver::end_step(const Step& step, const StepSummary& summary) {
  Progress& progress = state_.progress;
  std::copy_n(step.poses.begin(), state_.bodies.size(), state_.bodies.begin());
  progress.step += 1;
  progress.time += progress.dt;
  progress.previous_dt = progress.dt;
  progress.dt = next_time_step(model(), summary.speed, summary.acceleration, summary.density_rate);
}

Status CpuSolver::integrate(std::span<const Particle> entering) {
  const Step step = step_with_bodies();
  StepSummary summary = move_water(step, state_.particles.size());
  state_.progress.blocked_moves += summary.blocked_moves;
  state_.progress.escaped += summary.escaped;
  state_.progress.left += summary.left;
  if (summary.diverged) return divergence();

  admit(entering);
  for (const Particle& particle : entering) summary.add({.speed = extra_speed(model(), particle)});
  end_step(step, summary);
  return {};
}

}  // namespace spillway::cpu
