#include "sim/measure/step_check.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>
#include <random>
#include <unordered_set>

#include "sim/rank_control.hpp"
#include "sim/reference/point_index.hpp"
#include "sim/scene/poses.hpp"
#include "sim/scene/step_limits.hpp"

namespace spillway {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// A set of the cubes that space is divided into.
class Surroundings {
 public:
  explicit Surroundings(double cube_size) : cube_size_(cube_size) {}

  void add_around(glm::dvec3 point, int rings) {
    reference::for_cubes_around(point, cube_size_, rings, [&](std::uint64_t key) {
      keys_.insert(key);
      may_hold_[slot(key)] = true;
    });
  }
  [[nodiscard]] bool holds(glm::dvec3 point) const {
    const std::uint64_t key = reference::cube_key(glm::floor(point / cube_size_));
    return may_hold_[slot(key)] && keys_.contains(key);
  }

 private:
  static constexpr unsigned kBits = 24;
  static std::size_t slot(std::uint64_t key) { return key * 0x9E3779B97F4A7C15U >> (64 - kBits); }

  double cube_size_;
  std::unordered_set<std::uint64_t> keys_;
  // A fast first test, since nearly all of many millions of points are in none of the cubes.
  std::vector<bool> may_hold_ = std::vector<bool>(std::size_t{1} << kBits);
};

// The seed is fixed, so that a failure can be repeated.
std::vector<std::size_t> random_ids(const State& state, std::size_t among, std::size_t count) {
  std::mt19937_64 random(among + state.progress.step);
  std::vector<std::size_t> ids(count);
  for (std::size_t& id : ids) id = random() % among;
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

// A leapfrog step depends on the neighbours of the neighbours. So its sample consists of small
// cubes of particles, which share most of those.
std::vector<std::size_t> choose_particles(const Model& model, const State& state, std::size_t among,
                                          bool is_sampled) {
  std::vector<std::size_t> ids;
  if (!is_sampled || among == 0) {
    ids.resize(among);
    std::iota(ids.begin(), ids.end(), 0);
  } else if (model.is_leapfrog()) {
    constexpr std::size_t kParticlesInACube = 8;
    Surroundings cubes(model.spacing * std::pow(kParticlesInACube, 1.0 / model.dimension));
    for (const std::size_t id : random_ids(state, among, kSampleSize / kParticlesInACube))
      cubes.add_around(state.particles[id].position, 0);
    for (std::size_t id = 0; id < among; ++id) {
      if (cubes.holds(state.particles[id].position)) ids.push_back(id);
    }
  } else {
    ids = random_ids(state, among, kSampleSize);
  }
  std::erase_if(ids, [&](std::size_t id) { return state.particles[id].removed; });
  return ids;
}

// Sums squares, for an error relative to the size of the right answer.
class RelativeError {
 public:
  void add(double error, double right_size) {
    errors_ += error * error;
    sizes_ += right_size * right_size;
  }
  void join(const SumOverParts& sum) {
    sum({&errors_, 1});
    sum({&sizes_, 1});
  }
  // No error in a field of zeros is no error; any other error there is infinite.
  [[nodiscard]] double value() const { return errors_ == 0 ? 0 : std::sqrt(errors_ / sizes_); }

 private:
  double errors_ = 0;
  double sizes_ = 0;
};

// A small change to a large float32 is rounded when it is stored. That much is not an error.
double beyond_rounding(glm::dvec3 got, glm::dvec3 right) {
  const double rounding = std::numeric_limits<float>::epsilon() * glm::length(right);
  const double error = glm::distance(got, right) - rounding;
  return error < 0 ? 0 : error;
}

// The rms of the right rates, which errors are relative to.
//
// In water at rest the terms of each sum cancel, and what is left is little more than their
// rounding. There the scale is the size of what cancelled: gravity, and the diffusion that still
// water's density gradient would cause. The second also cancels in water that falls as one body.
// Weightless water has no gradient. There the stored densities cancel, if it is under pressure.
struct Scales {
  double acceleration = 0;
  double density_rate = 0;
};

Scales scales_of(const Model& model, const Expectation& expected, const SumOverParts& sum) {
  Scales squares;
  for (const reference::Rates& rates : expected.rates) {
    squares.acceleration += glm::dot(rates.acceleration, rates.acceleration);
    squares.density_rate += rates.density_rate * rates.density_rate;
  }
  double offsets = 0;
  for (const Particle& particle : expected.before) offsets += std::abs(particle.density_offset);
  auto count = static_cast<double>(expected.rates.size());
  for (double* value : {&squares.acceleration, &squares.density_rate, &offsets, &count})
    sum({value, 1});
  count = std::max(count, 1.0);
  const Scales rms{std::sqrt(squares.acceleration / count),
                   std::sqrt(squares.density_rate / count)};

  const double gravity = glm::length(model.gravity);
  if (gravity == 0) {
    const double cancelled =
        model.density_diffusion * model.sound_speed / model.smoothing_length * offsets / count;
    return {rms.acceleration, std::max(rms.density_rate, 0.01 * cancelled)};
  }
  const double diffusion = model.density_diffusion * model.density * gravity / model.sound_speed;
  const bool at_rest = rms.acceleration < 0.2 * gravity;
  const bool undeformed = at_rest || rms.density_rate < 0.02 * diffusion;
  return {at_rest ? gravity : rms.acceleration,
          undeformed ? std::max(rms.density_rate, diffusion) : rms.density_rate};
}

double time_step_error(const Model& model, const Expectation& expected, const State& after) {
  if (after.progress.step != expected.progress.step + 1) return kNotANumber;
  double speed = reference::limiting_speed_of_walls(model, after.progress.time);
  speed = std::max(speed, reference::limiting_speed_of_bodies(
                              model, poses_at(model, after.progress.time, after.bodies)));
  float acceleration = 0;
  float density_rate = 0;
  for (const Particle& particle : after.particles) {
    if (particle.removed) continue;
    speed = std::max(
        speed, reference::limiting_speed(model, reference::to_fluid_particle(model, particle)));
    acceleration = std::max(acceleration, glm::length(particle.acceleration));
    density_rate = std::max(density_rate, std::abs(particle.density_rate));
  }
  const double right = reference::time_step(model, speed, acceleration, density_rate);
  const double taken = after.progress.time - expected.progress.time;
  return std::abs(after.progress.dt / right - 1) + std::abs(taken / expected.progress.dt - 1);
}

// Whether a particle of this body touches a solid, or would do so half a spacing further on.
bool is_near_a_solid(const Model& model, const Expectation& expected, std::size_t body) {
  const MotionSample sample = motion_at(model, expected.progress.time + expected.progress.dt);
  const auto touches = [&](glm::dvec3 point) {
    double gap = clearance_from_walls(model, point).distance;
    for (const Body& mover : model.bodies) {
      if (mover.mover != kFixed)
        gap = std::min(gap, clearance_from_mover(model, mover, sample, point).distance);
    }
    for (std::size_t k = 0; k < expected.poses.size(); ++k) {
      if (k == body) continue;
      gap = std::min(
          gap,
          clearance_from_body(model, model.rigid_bodies[k], expected.poses[k], point).distance);
    }
    return gap < 0.49 * model.spacing;
  };
  const glm::dvec3 diagonal = 0.5 * model.spacing * glm::dvec3(1, model.dimension - 2, 1);
  return std::ranges::any_of(model.rigid_bodies[body].shape->particles, [&](glm::vec3 particle) {
    const glm::dvec3 point = placed(expected.poses[body], particle);
    const glm::dvec3 other = diagonal * glm::dvec3(-1, 1, 1);
    return touches(point + diagonal) || touches(point - diagonal) || touches(point + other) ||
           touches(point - other);
  });
}

// The change of each body's velocities and pose, as the acceleration that would cause that error.
// A contact's spring is stiff, so the rounding of a float32 position gives it some acceleration.
double error_of_bodies(const Model& model, const Expectation& expected, const State& after,
                       double scale_of_water) {
  const double dt = expected.progress.dt;
  const double rounding = 2 * std::numeric_limits<float>::epsilon() * glm::length(model.tank.max);
  const double of_rounding = rounding / std::pow(model.longest_step(), 2);
  RelativeError error;
  for (std::size_t k = 0; k < after.bodies.size(); ++k) {
    const BodyState& got = after.bodies[k];
    const BodyState& right = expected.poses.at(k);
    const double radius = model.rigid_bodies[k].shape->radius;
    const double scale = std::max(
        {scale_of_water, glm::length(model.gravity),
         glm::length(right.acceleration) + radius * glm::length(right.angular_acceleration)});
    const double of_velocity =
        (beyond_rounding(got.velocity, right.velocity) +
         radius * beyond_rounding(got.angular_velocity, right.angular_velocity)) /
        dt;
    const double of_pose = glm::length(model.wrapped(got.position - right.position)) +
                           radius * glm::length(got.orientation - right.orientation);
    const double worst = of_velocity + std::fdim(of_pose, 2 * rounding) / (dt * dt);
    error.add(std::fdim(worst, is_near_a_solid(model, expected, k) ? of_rounding : 0), scale);
  }
  return error.value();
}

// The new particles have no rates yet, and have taken their ids in order.
double error_of_inlets(const Model& model, const Expectation& expected, const State& after) {
  if (after.progress.entered - expected.progress.entered != std::ssize(expected.entering))
    return kNotANumber;
  RelativeError error;
  auto right = expected.entering.begin();
  const std::int64_t ids = std::ssize(after.particles);
  for (std::int64_t k = 0; k < ids && right != expected.entering.end(); ++k) {
    const Particle& got = after.particles[(expected.progress.next_id + k) % ids];
    if (got.removed || got.acceleration != glm::vec3() || got.density_rate != 0) continue;
    error.add(
        beyond_rounding(got.position, right->position) / model.support() +
            glm::distance(glm::dvec3(got.velocity), right->velocity) /
                glm::length(right->velocity) +
            100 * std::abs(model.density + got.density_offset - right->density) / model.density,
        1);
    ++right;
  }
  return right == expected.entering.end() ? error.value() : kNotANumber;
}

}  // namespace

Expectation expect_step(const Model& model, const State& before, std::size_t most_in_full) {
  const std::size_t count = before.particles.size();
  return expect_step_of_first(model, before, count, count > most_in_full);
}

Expectation expect_step_of_first(const Model& model, const State& before, std::size_t count,
                                 bool is_sampled) {
  Expectation expected{before.progress, choose_particles(model, before, count, is_sampled), {}, {}};

  // In each pass, a particle depends on the walls within one support, and they depend on the water
  // within another. The reference gets only that much, so its work does not grow with the scene.
  // Where water meets across a seam, walls move, or water leaves, it simply gets all.
  const bool sampled =
      is_sampled && !model.is_periodic() && !model.has_moving_walls() && !model.is_open();
  const int passes = model.is_leapfrog() ? 2 : 1;
  const double reach = model.support() + (passes - 1) * kLongestMove * model.smoothing_length;
  Surroundings near(reach);
  Surroundings far(reach);
  for (const std::size_t id : expected.ids) {
    expected.before.push_back(before.particles[id]);
    if (!sampled) continue;
    const glm::dvec3 position = before.particles[id].position;
    const bool feels_wall =
        !model.bodies.empty() || !(reference::distance_to_solids(model, position) > passes * reach);
    if (feels_wall) near.add_around(position, 2 * passes - 1);
    far.add_around(position, feels_wall ? 2 * passes : passes);
  }
  std::vector<WallParticle> walls = wall_particles(model);
  if (sampled)
    std::erase_if(walls, [&](const WallParticle& wall) { return !near.holds(wall.rest); });

  std::vector<reference::FluidParticle> fluid;
  std::vector<std::size_t> wanted;
  for (std::size_t id = 0; id < before.particles.size(); ++id) {
    const Particle& particle = before.particles[id];
    if (wanted.size() < expected.ids.size() && expected.ids[wanted.size()] == id) {
      wanted.push_back(fluid.size());
    } else if (particle.removed || (sampled && !far.holds(particle.position))) {
      continue;
    }
    fluid.push_back(reference::to_fluid_particle(model, particle));
  }
  reference::Step step = reference::step_of(model, before.progress, fluid, walls, before.bodies,
                                            wanted, reference::Precision::kFloat);
  expected.rates = std::move(step.rates);
  expected.poses = std::move(step.interval.poses);
  expected.entering = std::move(step.entering);
  return expected;
}

StepReport judge_step(const Model& model, const Expectation& expected, const State& after) {
  return judge_part(model, expected, after, [](std::span<double>) {});
}

StepReport judge_part(const Model& model, const Expectation& expected, const State& after,
                      const SumOverParts& sum) {
  StepReport report;
  RelativeError acceleration;
  RelativeError density_rate;
  RelativeError velocity;
  RelativeError density;
  RelativeError position;
  double wrongly_removed = 0;
  const Scales scales = scales_of(model, expected, sum);
  const double scale = scales.acceleration;
  const double dt = expected.progress.dt;
  reference::Interval interval = reference::interval_of(model, expected.progress);
  interval.poses = expected.poses;

  for (std::size_t k = 0; k < expected.ids.size(); ++k) {
    const Particle& got = after.particles.at(expected.ids[k]);
    const reference::FluidParticle before = reference::to_fluid_particle(model, expected.before[k]);
    const reference::Rates& rates = expected.rates[k];
    const reference::FluidParticle right =
        reference::move(model, before, rates, expected.progress, interval).particle;
    // An inlet may already have given the id of a removed particle to a new one.
    const bool is_gone = got.removed || (right.removed && !model.inlets.empty());
    const double miss =
        is_gone ? 0 : glm::distance(glm::dvec3(got.acceleration), rates.acceleration);
    report.particle_errors.push_back(static_cast<float>(miss == 0 ? 0 : miss / scale));
    if (is_gone) {
      wrongly_removed += right.removed ? 0 : 1;
      continue;
    }
    acceleration.add(miss, scale);
    density_rate.add(got.density_rate - rates.density_rate, scales.density_rate);
    // Next to a solid, rounding can decide whether a move is blocked.
    if (distance_to_bodies(model, interval.poses, right.position) < 0.1 * model.spacing) continue;
    density.add(beyond_rounding({got.density_offset, 0, 0}, {right.density - model.density, 0, 0}),
                scales.density_rate * dt);
    if (reference::distance_to_solids(model, before.position) < 0.1 * model.spacing ||
        corners_in_bodies(model, interval.end, before.position, 0.1 * model.spacing) > 0)
      continue;
    velocity.add(beyond_rounding(got.velocity, right.velocity), scale * dt);
    position.add(
        beyond_rounding(right.position + model.wrapped(glm::dvec3(got.position) - right.position),
                        right.position),
        glm::length(model.wrapped(right.position - before.position)));
  }

  for (RelativeError* error : {&acceleration, &density_rate, &velocity, &density, &position})
    error->join(sum);
  sum({&wrongly_removed, 1});
  report.checks = {{"acceleration", acceleration.value(), kStepTolerance},
                   {"density rate", density_rate.value(), kStepTolerance},
                   {"change of velocity", velocity.value(), kStepTolerance},
                   {"change of density", density.value(), kStepTolerance},
                   {"change of position", position.value(), kStepTolerance},
                   {"time step", time_step_error(model, expected, after), kStepTolerance},
                   {"particles wrongly removed", wrongly_removed, 0}};
  if (!after.bodies.empty())
    report.checks.push_back(
        {"motion of the bodies", error_of_bodies(model, expected, after, scale), kStepTolerance});
  if (!model.inlets.empty())
    report.checks.push_back(
        {"particles that entered", error_of_inlets(model, expected, after), kStepTolerance});
  return report;
}

StepReport check_next_step(Solver& solver) {
  if (auto* ranks = solver.rank_control()) return {ranks->check_next_step(), {}};
  const Expectation expected = expect_step(solver.model(), solver.state());
  return check_expected_step(solver, expected);
}

StepReport check_expected_step(Solver& solver, const Expectation& expected) {
  require(solver.advance({.step = expected.progress.step + 1}));
  return judge_step(solver.model(), expected, solver.state());
}

}  // namespace spillway
