#include "sim/scene/step_limits.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "sim/scene/poses.hpp"

namespace spillway {

float extra_speed(const Model& model, const Particle& particle) {
  const float speed = glm::length(particle.velocity);
  if (!model.is_leapfrog()) return speed;
  const double e = particle.density_offset / model.density;
  return std::max(speed, static_cast<float>(model.sound_speed * e * (3 + e * (3 + e))));
}

double extra_speed_of_walls(const Model& model, double time) {
  if (!model.is_leapfrog() || model.motions.empty()) return 0;
  double fastest = 0;
  for (const Pose& pose : motion_at(model, time).movers)
    fastest = std::max(fastest, glm::length(glm::dvec3(pose.velocity)));
  return 2 * fastest;
}

double extra_speed_of_bodies(const Model& model, std::span<const BodyState> poses) {
  double fastest = 0;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    fastest =
        std::max(fastest, glm::length(poses[k].velocity) + glm::length(poses[k].angular_velocity) *
                                                               model.rigid_bodies[k].shape->radius);
  }
  return 2 * fastest;
}

double largest_extra_speed(const Model& model, const State& state) {
  float largest = 0;
#pragma omp parallel for reduction(max : largest) if (state.particles.size() > 100000)
  for (const Particle& particle : state.particles) {
    if (!particle.removed) largest = std::max(largest, extra_speed(model, particle));
  }
  const double time = state.progress.time;
  return std::max<double>({largest, extra_speed_of_walls(model, time),
                           extra_speed_of_bodies(model, poses_at(model, time, state.bodies))});
}

float next_time_step(const Model& model, double extra_speed, double acceleration,
                     double density_rate) {
  const double h = model.smoothing_length;
  const double by_sound = h / (model.signal_speed() + extra_speed);
  const double by_acceleration = (model.is_leapfrog() ? 0.125 : 1) * std::sqrt(h / acceleration);
  double step = std::min(model.courant * std::min(by_sound, by_acceleration),
                         longest_step_at(model, extra_speed));
  if (model.is_leapfrog()) step = std::min(step, 0.02 * model.density / density_rate);
  return static_cast<float>(step);
}

double longest_step_at(const Model& model, double extra_speed) {
  if (!model.is_leapfrog()) return model.longest_step();
  return std::min(model.longest_step(), kLongestMove * model.smoothing_length / extra_speed);
}

// The margin allows for rounding, so that a run with the same physics keeps its bits.
float allowed_step(const Model& model, const State& state) {
  const double longest = longest_step_at(model, largest_extra_speed(model, state));
  return state.progress.dt > 1.0001 * longest ? static_cast<float>(longest) : state.progress.dt;
}

}  // namespace spillway
