#include "sim/scene/walls.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "sim/scene/particles.hpp"

namespace spillway {
namespace {

// Toward the open sites around, the nearest counting most. In the middle of a thin plate those
// cancel, and then either side will do.
glm::dvec3 obstacle_normal(const Model& model, const Voxels& obstacle, glm::ivec3 site) {
  const glm::ivec3 reach = model.wall_layers();
  const glm::ivec3 tank = glm::round((model.tank.max - model.tank.min) / model.pitch);
  glm::dvec3 toward{};
  glm::dvec3 nearest{};
  for (int z = -reach.z; z <= reach.z; ++z) {
    for (int y = -reach.y; y <= reach.y; ++y) {
      for (int x = -reach.x; x <= reach.x; ++x) {
        // Where it meets the tank's wall, it is taken to go on.
        glm::ivec3 other = glm::clamp(site + glm::ivec3(x, y, z), glm::ivec3(0), tank - 1);
        if (model.open_top) other.z = std::max(site.z + z, 0);
        const glm::dvec3 away = glm::dvec3(x, y, z) * model.pitch;
        if (obstacle.holds(other)) continue;
        const glm::dvec3 pull = away / std::pow(glm::dot(away, away), 2);
        toward += pull;
        if (glm::length(pull) > glm::length(nearest)) nearest = pull;
      }
    }
  }
  return glm::length(toward) > 1e-6 * glm::length(nearest) ? toward : nearest;
}

// A particle in the middle between two faces has no normal. That of either face will do.
glm::vec3 body_normal(const Model& model, const BodyShape& shape, std::size_t particle) {
  if (shape.normals[particle] != glm::vec3()) return shape.normals[particle];
  const glm::dvec3 aside = model.pitch * glm::dvec3(0.3, model.dimension == 3 ? 0.2 : 0, 0.4);
  return shape.distances.at(glm::dvec3(shape.particles[particle]) + aside).normal;
}

glm::vec3 normal_at(const Model& model, glm::dvec3 position) {
  glm::dvec3 toward{};
  const glm::ivec3 site = model.site_of(position);
  const auto home =
      std::ranges::find_if(model.obstacle_regions, [&](const Voxels& v) { return v.holds(site); });
  if (home != model.obstacle_regions.end()) {
    toward = obstacle_normal(model, *home, site);
  } else {
    toward = glm::clamp(position, model.tank.min, model.tank.max) - position;
  }
  return glm::length(toward) > 0 ? glm::normalize(toward) : toward;
}

MotionSample exactly_at(const Model& model, double time) {
  MotionSample sample{model.gravity};
  const double step = model.longest_step();
  for (std::size_t k = 0; k < model.motions.size(); ++k) {
    const Motion& motion = model.motions[k];
    sample.movers.at(k) = motion.at(time, step);
    // An obstacle's angle, like its offset, counts from the start.
    if (motion.moves_along(3)) sample.movers.at(k).offset.w -= motion.at(0, step).offset.w;
  }
  if (const auto& motion = model.tank_motion) {
    const Pose pose = motion->at(time, step);
    sample.gravity = glm::angleAxis(-pose.offset.w, motion->axis) *
                     (model.gravity - glm::dvec3(pose.acceleration));
    sample.angular_velocity = pose.velocity.w * motion->axis;
    sample.angular_acceleration = pose.acceleration.w * motion->axis;
  }
  return sample;
}

}  // namespace

std::vector<WallParticle> wall_particles(const Model& model) {
  const std::vector<glm::vec3> positions = wall_positions(model);
  std::vector<WallParticle> walls(positions.size());
  auto next = walls.begin() + static_cast<std::ptrdiff_t>(model.wall_sites.count());
  for (const Body& body : model.bodies) {
    for (auto left = static_cast<std::int64_t>(body.moving_sites.count()); left > 0; --left)
      next++->mover = body.mover;
  }
  for (int k = 0; k < std::ssize(model.rigid_bodies); ++k) {
    const BodyShape& shape = *model.rigid_bodies[k].shape;
    for (std::size_t p = 0; p < shape.particles.size(); ++p)
      *next++ = {
          .normal = body_normal(model, shape, p), .rigid_body = k, .arm = shape.particles[p]};
  }
#pragma omp parallel for if (walls.size() > 100000)
  for (std::size_t k = 0; k < walls.size(); ++k) {
    WallParticle& wall = walls[k];
    wall.rest = positions[k];
    if (wall.rigid_body >= 0) continue;
    if (model.slip != Slip::kPlain) wall.normal = normal_at(model, wall.rest);
    if (wall.rest.z > model.tank.max.z) wall.velocity = model.lid_velocity;
  }
  return walls;
}

MotionSample motion_at(const Model& model, double time) {
  if (!model.has_motion()) return {model.gravity};
  const double place = time / model.longest_step();
  const double whole = std::round(place);
  if (std::abs(place - whole) < 1e-6) return exactly_at(model, time);

  MotionSample sample = exactly_at(model, std::floor(place) * model.longest_step());
  const MotionSample next = exactly_at(model, std::ceil(place) * model.longest_step());
  const auto blend = [&](auto& value, const auto& other) {
    value = glm::mix(value, other, glm::fract(place));
  };
  blend(sample.gravity, next.gravity);
  blend(sample.angular_velocity, next.angular_velocity);
  blend(sample.angular_acceleration, next.angular_acceleration);
  for (std::size_t k = 0; k < model.motions.size(); ++k) {
    Pose& pose = sample.movers.at(k);
    blend(pose.offset, next.movers.at(k).offset);
    blend(pose.velocity, next.movers.at(k).velocity);
    blend(pose.acceleration, next.movers.at(k).acceleration);
  }
  return sample;
}

glm::dvec3 offset_of(const Body& body, const MotionSample& sample) {
  return body.mover == kFixed ? glm::dvec3() : glm::dvec3(sample.movers.at(body.mover).offset);
}

bool is_in_body(const Model& model, const Body& body, const MotionSample& sample,
                glm::dvec3 point) {
  return model.obstacle_regions[body.obstacle].holds(
      model.site_of(point - offset_of(body, sample)));
}

int corners_in_bodies(const Model& model, const MotionSample& sample, glm::dvec3 point,
                      double margin) {
  int count = 0;
  for (int k = 0; k < 8 && !model.bodies.empty(); ++k) {
    const glm::dvec3 corner =
        point + margin * (2.0 * glm::dvec3(glm::ivec3(k % 2, k / 2 % 2, k / 4)) - 1.0);
    count +=
        std::ranges::any_of(
            model.bodies, [&](const Body& body) { return is_in_body(model, body, sample, corner); })
            ? 1
            : 0;
  }
  return count;
}

Placement::Placement(const Model& model, double time) : shift_(model.centre) {
  if (!model.tank_motion) return;
  const Motion& motion = *model.tank_motion;
  const Pose pose = motion.at(time, model.longest_step());
  pivot_ = model.pivot();
  shift_ = motion.pivot + glm::dvec3(pose.offset);
  drift_ = pose.velocity;
  spin_ = pose.velocity.w * motion.axis;
  turn_ = glm::mat3_cast(glm::angleAxis(pose.offset.w, motion.axis));
}

glm::dvec3 Placement::velocity(glm::dvec3 in_tank, glm::dvec3 velocity) const {
  return drift_ + turned(velocity + glm::cross(spin_, in_tank - pivot_));
}

}  // namespace spillway
