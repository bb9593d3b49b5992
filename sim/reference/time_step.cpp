// The part of equations.hpp that moves one particle through a time step.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "sim/reference/equations.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/poses.hpp"
#include "sim/scene/wall_law.hpp"

namespace spillway::reference {
namespace {

bool is_solid(const Model& model, const MotionSample& motion, glm::dvec3 point) {
  return distance_to_solids(model, point) == 0 ||
         std::ranges::any_of(model.bodies, [&](const Body& body) {
           return is_in_body(model, body, motion, point);
         });
}

// A moving obstacle that will cover the particle takes the particle with it. Returns the velocity
// of an obstacle that is in the way.
glm::dvec3 move_with_obstacles(const Model& model, const Interval& interval, double dt,
                               glm::dvec3 target, glm::dvec3& position) {
  glm::dvec3 velocity{};
  for (const Body& body : model.bodies) {
    const glm::dvec3 step = offset_of(body, interval.end) - offset_of(body, interval.start);
    const bool is_covered = is_in_body(model, body, interval.end, position);
    if (body.mover != kFixed && (is_covered || is_in_body(model, body, interval.end, target)))
      velocity = step / dt;
    if (!is_covered) continue;
    // In a corner of the mover, a clearance along every axis leads into it again.
    for (int corner = 0; corner < 8; ++corner) {
      const glm::bvec3 back((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
      const glm::dvec3 ahead =
          position + step + model.smoothing_length / 1000 * glm::sign(glm::mix(step, -step, back));
      if (is_solid(model, interval.end, ahead)) continue;
      position = ahead;
      break;
    }
  }
  return velocity;
}

// A particle that would end inside a rigid body goes to its surface, stops moving into it, and
// loses any negative pressure.
bool keep_out_of_bodies(const Model& model, std::span<const BodyState> poses,
                        FluidParticle& particle) {
  bool blocked = false;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const auto [distance, normal] =
        clearance_from_body(model, model.rigid_bodies[k], poses[k], particle.position);
    if (distance >= 0) continue;
    blocked = true;
    particle.density = std::max(particle.density, model.density);
    const glm::dvec3 arm = model.wrapped(particle.position - glm::dvec3(poses[k].position));
    const glm::dvec3 relative = particle.velocity - glm::dvec3(poses[k].velocity) -
                                glm::cross(glm::dvec3(poses[k].angular_velocity), arm);
    particle.velocity -= std::min(glm::dot(relative, normal), 0.0) * normal;
    particle.position =
        model.wrapped(particle.position + std::min(-distance, 0.1 * model.spacing) * normal);
  }
  return blocked;
}

}  // namespace

FluidParticle to_fluid_particle(const Model& model, const Particle& stored) {
  return {stored.position,
          stored.velocity,
          model.density + stored.density_offset,
          {stored.acceleration, stored.density_rate},
          stored.removed};
}

Particle to_particle(const Model& model, const FluidParticle& particle) {
  if (particle.removed) return {.removed = true};
  return {particle.position,
          static_cast<float>(particle.density - model.density),
          particle.velocity,
          false,
          particle.last_rates.acceleration,
          static_cast<float>(particle.last_rates.density_rate)};
}

Interval interval_of(const Model& model, const Progress& progress) {
  return {motion_at(model, progress.time), motion_at(model, progress.time + progress.dt)};
}

Move move(const Model& model, const FluidParticle& particle, const Rates& rates,
          const Progress& progress, const Interval& interval) {
  const double dt = progress.dt;
  Move result{particle};
  FluidParticle& next = result.particle;
  if (model.is_leapfrog()) {
    next.velocity += dt * rates.acceleration;
    next.density += (progress.previous_dt + dt) / 2 * rates.density_rate;
  } else {
    // Adams-Bashforth's weights for unequal steps. The first step is Euler's.
    const double ratio = progress.previous_dt > 0 ? dt / progress.previous_dt : 0;
    const double now = dt * (1 + ratio * model.extrapolation_factor());
    const double before = -dt * ratio * model.extrapolation_factor();
    next.velocity += now * rates.acceleration + before * particle.last_rates.acceleration;
    next.density += now * rates.density_rate + before * particle.last_rates.density_rate;
  }
  next.last_rates = rates;
  if (!(glm::length(next.velocity) < kSpeedLimit * model.sound_speed &&
        next.density > 0.5 * model.density && next.density < 1.5 * model.density)) {
    return {particle, false, true};
  }

  next.position = model.wrapped(particle.position +
                                dt * ((particle.velocity + next.velocity) / 2.0 + rates.shift));
  result.blocked = keep_out_of_bodies(model, interval.poses, next);
  if (is_solid(model, interval.end, next.position)) {
    result.blocked = true;
    const glm::dvec3 target = next.position;
    next.position = particle.position;
    const glm::dvec3 wall_velocity =
        move_with_obstacles(model, interval, dt, target, next.position);
    for (int axis = 0; axis < 3; ++axis) {
      const double stay = std::exchange(next.position[axis], target[axis]);
      if (is_solid(model, interval.end, next.position)) {
        next.position[axis] = stay;
        next.velocity[axis] = wall_velocity[axis];
      }
    }
  }
  result.left = has_left(model, next.position);
  next.removed = result.left || next.position.x < model.bounds.min.x ||
                 next.position.x > model.bounds.max.x || next.position.y < model.bounds.min.y ||
                 next.position.y > model.bounds.max.y;
  return result;
}

double limiting_speed(const Model& model, const FluidParticle& particle) {
  const double speed = glm::length(particle.velocity);
  const double local_sound_speed =
      model.sound_speed * std::pow(particle.density / model.density, 3);
  return model.is_leapfrog() ? std::max(speed, local_sound_speed - model.sound_speed) : speed;
}

double limiting_speed_of_walls(const Model& model, double time) {
  double speed = 0;
  for (const Pose& pose : motion_at(model, time).movers)
    speed = std::max(speed, 2 * glm::length(glm::dvec3(pose.velocity)));
  return model.is_leapfrog() ? speed : 0;
}

double limiting_speed_of_bodies(const Model& model, std::span<const BodyState> poses) {
  double speed = 0;
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const double of_turning =
        glm::length(glm::dvec3(poses[k].angular_velocity)) * model.rigid_bodies[k].shape->radius;
    const double twice = 2 * (glm::length(glm::dvec3(poses[k].velocity)) + of_turning);
    speed = twice > speed || std::isnan(twice) ? twice : speed;
  }
  return speed;
}

double time_step(const Model& model, double top_speed, double top_acceleration) {
  const double h = model.smoothing_length;
  if (model.is_leapfrog()) {
    const double c = model.sound_speed;
    const double damper = model.scene.acoustic_damping;
    const double damping =
        c * (model.artificial_viscosity + 4.5 * model.density_diffusion + 2 * model.shifting) +
        (model.has_central_viscosity() ? 18 : 9) *
            (model.kinematic_viscosity + most_eddy_viscosity(model)) / h;
    const double signal =
        std::max(std::max(c, 0.45 * c + damping) + c * (0.6 * damper + 0.15 * damper * damper),
                 model.signal_speed_of_bodies());
    return std::min({model.courant * h / (signal + top_speed),
                     model.courant * 0.125 * std::sqrt(h / top_acceleration),
                     0.36 * h / top_speed});
  }
  const double stiffest = std::max(1.0, model.artificial_viscosity + 4 * model.density_diffusion);
  const double acoustic =
      h / (stiffest * model.sound_speed + 4 * model.kinematic_viscosity / h + top_speed);
  return model.courant * std::min(acoustic, std::sqrt(h / top_acceleration));
}

double time_step(const Model& model, double top_speed, double top_acceleration,
                 double top_density_rate) {
  const double step = time_step(model, top_speed, top_acceleration);
  return model.is_leapfrog() ? std::min(step, 0.02 * model.density / top_density_rate) : step;
}

double distance_to_solids(const Model& model, glm::dvec3 point) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Box& box : model.solids) {
    nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
  }
  return nearest;
}

}  // namespace spillway::reference
