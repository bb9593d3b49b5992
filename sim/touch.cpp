#include "sim/touch.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "sim/scene/walls.hpp"

namespace spillway {
namespace {

// The water is stirred, and then calmed, each time that sound has crossed this many smoothing
// lengths. In a crack, a pinched particle can gain a third of its density in the longer time.
constexpr double kStretch = 3.2;
constexpr double kStretchInACrack = 0.8;

// In sound speeds. The scene's own water falls at a tenth.
constexpr double kHandSpeed = 0.08;
constexpr double kObstacleSpeed = 0.05;

// A dragged obstacle slows down and stops as the water beside it is compressed from one to the
// other.
constexpr double kEasyCompression = 0.03;
constexpr double kMostCompression = 0.06;

// Touched water is held within these, in rest densities and sound speeds. Left alone, it stays far
// inside them.
constexpr double kHardestSqueeze = 0.12;
constexpr double kFastestJet = 0.3;

double height_of(const Model& model) { return model.tank.max.z - model.tank.min.z; }

std::int64_t steps_in(const Model& model, double stretch) {
  const double courant = default_courant(model.scene.integrator);
  return std::max<std::int64_t>(std::llround(stretch / courant), 1);
}

void stir_safely(Hand hand, Solver& solver, std::int64_t steps) {
  const Model& model = solver.model();
  const auto limit = static_cast<float>(kHandSpeed * model.sound_speed);
  hand.velocity *= limit / std::max(glm::length(hand.velocity), limit);
  hand.pull = std::clamp(hand.pull, -limit, limit);
  // Firm enough to hold the water up against its weight.
  const double rate =
      std::max(12 * glm::length(model.gravity) / limit, 6 * limit / height_of(model));
  const double seconds = static_cast<double>(steps) * solver.progress().dt;
  solver.stir(hand, static_cast<float>(1 - std::exp(-rate * seconds)));
}

Box box_of(const Model& model, std::size_t obstacle, glm::dvec3 offset) {
  return model.box_of(model.obstacle_regions[obstacle].bounds(), offset);
}

// How far apart they are along each axis: negative where they overlap.
glm::dvec3 gaps_between(const Box& a, const Box& b) {
  return glm::max(a.min - b.max, b.min - a.max);
}

// All the places that an obstacle passes if it is told to stop now.
Box swept_box(const Model& model, std::size_t obstacle, double time) {
  Box box = box_of(model, obstacle, obstacle_offset(model, obstacle, time));
  const std::optional<std::size_t> mover = mover_of(model, obstacle);
  if (!mover) return box;
  const std::optional<Glide>& glide = model.motions[*mover].glide;
  if (!glide) return box;
  const Box end = box_of(model, obstacle, glide->resting_place(time));
  return {glm::min(box.min, end.min), glm::max(box.max, end.max)};
}

// The free way ahead of `box` along an axis, in the direction of `sign`.
double room_ahead(const Model& model, std::size_t obstacle, const Box& box, int axis, double sign,
                  double time) {
  const auto ahead = [&](double low, double high) {
    return sign > 0 ? high - box.max[axis] : box.min[axis] - low;
  };
  double room = ahead(model.tank.min[axis], model.tank.max[axis]);
  if (model.open_top && axis == 2 && sign > 0) room = model.tank.max.z - box.min.z;
  for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k) {
    if (k == obstacle) continue;
    const Box other = swept_box(model, k, time);
    glm::dvec3 gaps = gaps_between(box, other);
    const double distance = ahead(other.max[axis], other.min[axis]);
    gaps[axis] = 0;
    // It may not come nearer to one that it would only graze, either.
    if (glm::length(glm::max(gaps, 0.0)) < 0.5 * model.support() &&
        distance > -1e-3 * model.spacing)
      room = std::min(room, distance);
  }
  return room;
}

// The share of its top speed that a solid in this box may have.
double ease_beside(Solver& solver, const Box& box) {
  const Model& model = solver.model();
  const std::array around = {Box{box.min - model.support(), box.max + model.support()}};
  float peak = 0;
  for (const Particle& particle : solver.particles_in(around))
    peak = std::max(peak, particle.density_offset);
  return std::clamp(
      (kMostCompression - peak / model.density) / (kMostCompression - kEasyCompression), 0.0, 1.0);
}

// A glide stays between where it is, where it would come to rest, and its aim. So it is safe to aim
// anywhere that the box around those three is free.
void drag_safely(const Grip& grip, std::size_t mover, Solver& solver) {
  const Model& model = solver.model();
  const double time = solver.progress().time;
  const double rate = std::min(2 * model.sound_speed / height_of(model),
                               0.15 * model.signal_speed() / model.smoothing_length);
  // The other obstacles leave their scripts too, or they might run into this one.
  for (std::size_t k = 0; k < model.motions.size(); ++k) {
    if (model.motions[k].glide || model.motions[k].moves_along(3)) continue;
    const Pose pose = model.motions[k].at(time, model.longest_step());
    solver.steer(k, {time, rate, pose.offset, pose.velocity, pose.offset + pose.velocity / rate});
  }
  const Glide old = model.motions[mover].glide.value_or(Glide{});
  Glide glide{time, old.rate, old.offset_at(time), old.velocity_at(time), old.resting_place(time)};

  Box box = swept_box(model, grip.obstacle, time);
  const double ease = ease_beside(solver, box);
  const double longest = kObstacleSpeed * model.sound_speed / glide.rate;
  const glm::dvec3 asked = grip.offset - glide.aim;
  glm::dvec3 wish = asked;
  wish *= ease * longest / std::max(glm::length(wish), longest);
  for (int axis = 0; axis < 3; ++axis) {
    if (model.period[axis] > 0 || (axis == 1 && model.dimension == 2)) continue;
    // Water that is shut in ahead is squeezed by a small part at a time, and keeps a layer's room.
    const double room = room_ahead(model, grip.obstacle, box, axis, wish[axis], time);
    const double most = std::max(std::min(room - model.support(), room / 20), 0.0);
    // It leaves a surface only for a clear gap: a trembling hand should not open a crack.
    const bool would_crack =
        room_ahead(model, grip.obstacle, box, axis, -wish[axis], time) + std::abs(asked[axis]) <
        model.support();
    const double stride = would_crack ? 0 : std::clamp(wish[axis], -most, most);
    glide.aim[axis] += stride;
    (stride > 0 ? box.max : box.min)[axis] += stride;
  }
  solver.steer(mover, glide);
}

// The body gets a bounded velocity toward the wanted place, so walls and water can still stop it.
void hold_safely(const Grip& grip, Solver& solver, std::int64_t steps) {
  const Model& model = solver.model();
  const std::size_t index = grip.obstacle - model.obstacle_regions.size();
  if (index >= model.free_bodies().size()) return;
  const RigidBody& body = model.rigid_bodies[index];
  const BodyState now = solver.bodies()[index];
  const glm::dvec3 centre = now.position;
  const double radius = body.shape->radius;
  Box room = model.tank;
  if (model.open_top) room.max.z += radius;
  const glm::dvec3 aim = glm::clamp(body.home - body.start_shift + grip.offset, room.min, room.max);

  const double limit =
      kObstacleSpeed * model.sound_speed * ease_beside(solver, {centre - radius, centre + radius});
  glm::dvec3 velocity = 0.6 * model.sound_speed / height_of(model) * (aim - centre);
  if (glm::length(velocity) > limit) velocity *= limit / glm::length(velocity);
  // Gravity takes this away again during the steps.
  const double seconds = static_cast<double>(steps) * solver.progress().dt;
  solver.push(index, velocity - 0.5 * seconds * model.gravity, 0.9F * now.angular_velocity);
}

}  // namespace

Status advance_with(const Touch& touch, Solver& solver, std::int64_t last_step, Timings* timings) {
  const Model& model = solver.model();
  const bool holds_body = touch.grip && is_free_body(model, touch.grip->obstacle);
  const bool was_dragged =
      (touch.grip && !holds_body) || std::ranges::any_of(model.motions, [](const Motion& motion) {
        return motion.glide.has_value();
      });
  if (!touch.hand && !holds_body && !was_dragged)
    return solver.advance({.step = last_step}, timings);
  const auto mover = touch.grip ? mover_of(model, touch.grip->obstacle) : std::nullopt;
  while (solver.progress().step < last_step) {
    const std::int64_t steps =
        std::min(steps_in(model, kStretch), last_step - solver.progress().step);
    if (touch.hand) stir_safely(*touch.hand, solver, steps);
    if (touch.grip && mover) drag_safely(*touch.grip, *mover, solver);
    if (holds_body) hold_safely(*touch.grip, solver, steps);
    const std::int64_t end = solver.progress().step + steps;
    while (solver.progress().step < end) {
      solver.calm(static_cast<float>(kHardestSqueeze * model.density),
                  static_cast<float>(kFastestJet * model.sound_speed));
      const std::int64_t next = std::min(
          end, solver.progress().step + steps_in(model, was_dragged ? kStretchInACrack : kStretch));
      if (Status failure = solver.advance({.step = next}, timings)) return failure;
    }
  }
  return {};
}

Scene with_loose_obstacle(Scene scene, const Model& model, std::size_t obstacle) {
  if (scene.obstacles.at(obstacle).turns())
    throw bad_input("An obstacle that turns cannot be dragged.");
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    const glm::dvec3 gaps = gaps_between(box_of(model, obstacle, {}), box_of(model, k, {}));
    if (k != obstacle && std::max({gaps.x, gaps.y, gaps.z}) < 0)
      throw bad_input(
          "That obstacle is joined to another, or lies within its bounds, so it stays.");
  }
  if (!mover_of(model, obstacle) && std::ssize(model.motions) == kMostMovers)
    throw bad_input("{} obstacles can move at once. Reset puts them back.", kMostMovers);
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    if (const auto mover = mover_of(model, k)) {
      scene.obstacles[k].motion = model.motions[*mover];
    } else if (k == obstacle) {
      scene.obstacles[k].motion = Motion{};
    }
  }
  scene.sound_speed = model.sound_speed;
  return scene;
}

std::optional<std::size_t> mover_of(const Model& model, std::size_t obstacle) {
  const auto body = std::ranges::find(model.bodies, obstacle, &Body::obstacle);
  if (body == model.bodies.end() || body->mover == kFixed) return std::nullopt;
  return body->mover;
}

glm::dvec3 obstacle_offset(const Model& model, std::size_t obstacle, double time) {
  const std::optional<std::size_t> mover = mover_of(model, obstacle);
  return mover ? glm::dvec3(model.motions[*mover].at(time, model.longest_step()).offset)
               : glm::dvec3();
}

bool can_tilt(const Scene& scene) {
  return scene.gravity != glm::dvec3() && !glm::any(scene.periodic);
}

glm::dmat3 tilt_of(glm::dvec2 degrees) {
  return glm::mat3_cast(glm::dquat(glm::radians(glm::dvec3(degrees.y, -degrees.x, 0))));
}

double thickest_viscosity(const Model& model) {
  return model.sound_speed * model.smoothing_length / 4;
}

}  // namespace spillway
