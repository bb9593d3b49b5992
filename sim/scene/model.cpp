#include "sim/scene/model.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <numbers>

#include "base/assert.hpp"
#include "base/failure.hpp"
#include "sim/scene/mesh_solid.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/wall_law.hpp"
#include "sim/scene/warnings.hpp"

namespace spillway {
namespace {

double up_extent(const Scene& scene) {
  const int axis = scene.vertical().axis;
  return scene.tank.max[axis] - scene.tank.min[axis];
}

double fall_height(const Scene& scene) {
  const glm::dvec3 gravity = scene.gravity * (1.0 - glm::dvec3(scene.periodic));
  const double strength = glm::length(gravity);
  if (strength == 0) return 0;
  const glm::dvec3 up = -gravity / strength;
  const auto highest = [](const Box& box, glm::dvec3 direction) {
    return glm::dot(glm::max(box.min * direction, box.max * direction), glm::dvec3(1));
  };
  double height = 0;
  const auto add = [&](const Box& box) {
    height = std::max(height, highest(box, up) + highest(scene.tank, -up));
  };
  for (const Box& box : scene.fluid) add(box);
  for (const FreeBody& body : scene.bodies) add(body.region);
  for (const Inlet& inlet : scene.inlets) add(inlet.opening.patch);
  // An inlet can fill the tank to its top.
  if (!scene.inlets.empty()) height = std::max(height, up_extent(scene));
  return height;
}

double furthest_corner(const Box& box, glm::dvec3 point) {
  return glm::length(glm::max(glm::abs(box.min - point), glm::abs(box.max - point)));
}

double speed_of_bodies_and_inlets(const Scene& scene) {
  double speed = 0;
  for (const FreeBody& body : scene.bodies) {
    const double radius = 0.5 * glm::distance(body.region.min, body.region.max);
    speed =
        std::max(speed, glm::length(body.velocity) + glm::length(body.angular_velocity) * radius);
  }
  for (const Inlet& inlet : scene.inlets) {
    const glm::dvec3 size = inlet.opening.patch.max - inlet.opening.patch.min;
    double area = 1;
    for (const int axis : scene.axes()) area *= axis == inlet.opening.axis ? 1 : size[axis];
    // Water that passes an obstacle gets about twice as fast.
    speed = std::max(speed, 2 * inlet.discharge.value_or(inlet.speed * area) / area);
  }
  return speed;
}

// The fastest that the scene throws or pushes water: at the start, or early in a motion.
double driving_speed(const Scene& scene) {
  constexpr int kSamples = 8;
  double speed = std::max(glm::length(scene.lid_velocity), speed_of_bodies_and_inlets(scene));
  for (const Region& region : scene.fluid) {
    for (int k = 0; k < kSamples * kSamples * kSamples; ++k) {
      const glm::ivec3 sample(k % kSamples, k / kSamples % kSamples, k / kSamples / kSamples);
      const glm::dvec3 point =
          glm::mix(region.min, region.max, (glm::dvec3(sample) + 0.5) / double{kSamples});
      speed = std::max(speed, glm::length(evaluate(region.velocity, point)));
    }
  }
  for (const Region& region : scene.obstacles) {
    if (!region.motion) continue;
    const Motion& motion = *region.motion;
    for (int k = 0; k < 100 * kMotionPreview; ++k) {
      const glm::dvec4 velocity = motion.at(0.01 * k, 1e-3).velocity;
      speed = std::max(speed, glm::length(glm::dvec3(velocity)) +
                                  std::abs(velocity.w) * furthest_corner(region, motion.pivot));
    }
  }
  if (const auto& motion = scene.tank_motion) {
    const double arm = furthest_corner(scene.tank, motion->pivot);
    const glm::dvec3 first = motion->at(0, 1e-3).velocity;
    for (int k = 0; k < 100 * kMotionPreview; ++k) {
      const glm::dvec4 velocity = motion->at(0.01 * k, 1e-3).velocity;
      speed =
          std::max(speed, glm::distance(glm::dvec3(velocity), first) + std::abs(velocity.w) * arm);
    }
  }
  return speed;
}

// With as few neighbours as the classic scheme has, a wave loses several percent in each period.
// A finer spacing does not lower the part of that loss that comes from too few neighbours.
double usual_ratio(const Scene& scene) {
  const double classic = std::sqrt(scene.dimension);
  if (scene.scheme == Scheme::kClassic) return classic;
  double ratio = scene.dimension == 2 ? 2.5 : 2;
  // A periodic axis must be 8 smoothing lengths long.
  for (const int axis : scene.axes()) {
    const double length = scene.tank.max[axis] - scene.tank.min[axis];
    if (scene.periodic[axis]) ratio = std::min(ratio, 0.999 * length / (8 * scene.spacing));
  }
  return std::max(ratio, classic);
}

void derive_physics(const Scene& scene, Model& model) {
  model.gravity = scene.gravity;
  model.density = scene.density;
  model.kinematic_viscosity = scene.kinematic_viscosity;
  // Without viscosity, plain walls already have no friction.
  const bool is_inviscid = scene.scheme == Scheme::kLowDissipation &&
                           scene.artificial_viscosity == 0 && scene.kinematic_viscosity == 0;
  model.slip = scene.slip == Slip::kFree && is_inviscid ? Slip::kPlain : scene.slip;
  model.shifting = scene.shifting;
  model.lid_velocity = scene.lid_velocity;
  model.tank_motion = scene.tank_motion;
  model.fluid = scene.fluid;
  model.probes = scene.probes;
  model.smoothing_length = smoothing_length_of(scene);
  model.artificial_viscosity = scene.artificial_viscosity;
  model.density_diffusion = scene.density_diffusion;
  model.courant = scene.courant;
  model.fall_height = fall_height(scene);
  // Density varies as the square of the Mach number, so Mach 0.1 keeps it within 1%.
  const double fall_speed = std::sqrt(2 * glm::length(scene.gravity) * model.fall_height);
  model.top_speed = std::hypot(fall_speed, driving_speed(scene));
  model.sound_speed = scene.sound_speed.value_or(std::max(10 * model.top_speed, 1.0));
}

bool has_empty_room(const Model& model) {
  const glm::dvec3 tank = model.room().max;
  double empty_sites = tank.x * tank.y * tank.z - model.fluid_sites.count();
  for (const Voxels& obstacle : model.obstacle_regions) empty_sites -= obstacle.count();
  for (const Voxels& body : model.body_regions) empty_sites -= body.count();
  return model.open_top || empty_sites > 0;
}

double pi_times_sigma(const Model& model) {
  const double h = model.smoothing_length;
  return model.dimension == 3 ? 21 / (16 * h * h * h) : 7 / (4 * h * h);
}

}  // namespace

double Model::fall_time() const {
  return fall_height > 0 ? std::sqrt(2 * fall_height / glm::length(gravity)) : 0;
}

glm::dvec3 Model::non_periodic_part(glm::dvec3 force) const {
  return force * (1.0 - glm::sign(period));
}

glm::dvec3 Model::wrapped(glm::dvec3 vector) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] > 0) vector[axis] -= period[axis] * std::round(vector[axis] / period[axis]);
  }
  return vector;
}

Sites Model::room(int ceiling) const {
  Sites sites{{}, glm::round((tank.max - tank.min) / pitch)};
  if (open_top) sites.max.z = std::max(sites.max.z, ceiling);
  return sites;
}

glm::ivec3 Model::site_of(glm::dvec3 point) const {
  return glm::clamp(glm::floor((point - tank.min) / pitch), -1e9, 1e9);
}

double Model::particles_within(double reach) const {
  const double ball = dimension == 3 ? 4.0 / 3 * std::numbers::pi * reach * reach * reach
                                     : std::numbers::pi * reach * reach;
  return ball * density / mass;
}

glm::ivec3 Model::wall_layers() const {
  return glm::ivec3(glm::ceil(support() / pitch - 0.5)) * glm::ivec3(1, dimension == 3 ? 1 : 0, 1);
}

double Model::pressure_at(double density_offset) const {
  return stiffness() * (std::pow(1 + density_offset / density, 7) - 1);
}

double Model::density_offset_at(double pressure) const {
  return density * (std::pow(1 + pressure / stiffness(), 1.0 / 7) - 1);
}

// The shortest waves decay at about 7 delta c / h by diffusion, at 1.5 alpha c / h by artificial
// viscosity, at up to 14 nu / h^2 by laminar viscosity, and at 3 s c / h by shifting.
double Model::signal_speed() const {
  if (is_leapfrog()) {
    // It is stable while dt times the sum of a wave's frequency and its decay rate is under 2.
    const double damping = 4.5 * density_diffusion + artificial_viscosity + 2 * shifting;
    // The central form damps the shortest waves about twice as fast.
    const double viscosity =
        (has_central_viscosity() ? 2 : 1) * (kinematic_viscosity + most_eddy_viscosity(*this));
    const double in_water =
        std::max(sound_speed, (0.45 + damping) * sound_speed + 9 * viscosity / smoothing_length);
    // The acoustic damper needs omega^2 dt (dt + 2 a h / c) to be under 4. The highest frequency is
    // at a free surface, where omega^2 reaches 2 c^2 / h^2 once the particles are disordered.
    const double a = scene.acoustic_damping;
    return std::max(in_water + (0.6 + 0.15 * a) * a * sound_speed, signal_speed_of_bodies());
  }
  // Adams-Bashforth is stable while dt times the decay rate is under 1. This keeps that under twice
  // the Courant number.
  return sound_speed * std::max(1.0, 4 * density_diffusion + artificial_viscosity) +
         4 * kinematic_viscosity / smoothing_length;
}

// A body and the water beside it vibrate at omega^2 = (0.7 + 0.54 added_mass_ratio) c^2 / h^2. The
// leapfrog is stable while omega^2 dt (dt + 2 damping_time) is under 4, and this keeps it under 3.
double Model::signal_speed_of_bodies() const {
  if (added_mass_ratio == 0) return 0;
  const double limit = 3 / (0.7 + 0.54 * added_mass_ratio);
  const double damping = scene.acoustic_damping;
  const double step = std::sqrt(damping * damping + limit) - damping;  // in units of h / c
  return default_courant(Integrator::kLeapfrog) * sound_speed / step +
         added_mass_ratio * (0.3 * artificial_viscosity * sound_speed +
                             2 * kinematic_viscosity / smoothing_length);
}

// A sound wave that turns z radians in a step grows by z^4 / 4 a step under Adams-Bashforth, and
// shrinks by z^2 for each unit that this factor is over a half. Both the fastest wave's z and its
// damping by viscosity and diffusion are taken on the safe side.
//
// The leapfrog neither amplifies nor damps sound, but the walls do a little work on it. A viscosity
// or a diffusion of 0.012 removes that energy. Taking the pressure from a little after the midstep
// removes it too, but less in a short step, and loud sound shortens the step. The factor 4 allows
// for that: with a factor of 1, the sound in an undamped dam break grows.
double Model::extrapolation_factor() const {
  if (is_leapfrog()) {
    const double damping = artificial_viscosity + density_diffusion + scene.acoustic_damping / 4;
    return 0.5 + 4 * std::max(0.0, 0.012 - damping) / courant;
  }
  const double z_squared = std::pow(1.5 * courant, 2);
  const double damping = courant * (0.1 * artificial_viscosity + 0.5 * density_diffusion);
  return 0.5 + std::max(0.0, z_squared / 4 - damping / z_squared);
}

double Model::kernel_sigma() const { return pi_times_sigma(*this) / std::numbers::pi; }

double Model::gradient_scale() const {
  const double h = smoothing_length;
  return mass * 5 * pi_times_sigma(*this) / (std::numbers::pi * h * h);
}

std::int64_t Model::free_body_particles() const {
  std::int64_t count = 0;
  for (const RigidBody& body : free_bodies()) count += std::ssize(body.shape->particles);
  return count;
}

ParticleRanges Model::ranges() const {
  const std::int64_t first_moving_wall = fluid_count + fixed_wall_count();
  SPILLWAY_ASSERT(first_moving_wall <= total_count());
  return {{0, fluid_count}, {fluid_count, first_moving_wall}, {first_moving_wall, total_count()}};
}

double smoothing_length_of(const Scene& scene) {
  return scene.spacing * scene.smoothing_ratio.value_or(usual_ratio(scene));
}

Model make_model(const Scene& scene) {
  if (!(scene.spacing >= kSmallestSpacing && scene.spacing <= kLargestSpacing)) {
    throw bad_input("The spacing is {}, but must be from {} to {} m.", scene.spacing,
                    kSmallestSpacing, kLargestSpacing);
  }
  Model model;
  model.scene = scene;
  model.name = scene.name;
  model.dimension = scene.dimension;
  model.spacing = scene.spacing;
  derive_physics(scene, model);
  place_particles(scene, model);
  model.mass = scene.density * model.pitch.x * model.pitch.y * model.pitch.z;
  model.has_free_surface = has_empty_room(model);
  add_warnings(scene, model);
  return model;
}

double spacing_for(Scene scene, std::int64_t particles) {
  const auto wanted = static_cast<double>(particles);
  // Counting a large scene with shapes is slow, and one layer more or less hardly matters there.
  const auto has_holes = [](const Region& region) {
    return region.solid && region.solid->openness;
  };
  const bool is_slow = std::ranges::any_of(scene.fluid, has_holes) ||
                       std::ranges::any_of(scene.obstacles, has_holes);
  const bool is_rough = wanted > (is_slow ? 2e4 : 1e6) && has_shapes(scene);
  const double counted = is_rough ? std::min(wanted, 1e7) : wanted;
  for (int round = 0; round < 4; ++round) {
    const double count = count_fluid(scene);
    scene.spacing *= count > 0 ? std::pow(count / counted, 1.0 / scene.dimension) : 0.1;
  }
  if (is_rough) return scene.spacing * std::pow(counted / wanted, 1.0 / scene.dimension);
  // The count moves in jumps, a layer of particles at a time, so try the spacings around.
  const double estimate = scene.spacing;
  const double layer = std::min(0.5, std::pow(wanted, -1.0 / scene.dimension));
  double best = estimate;
  double best_miss = std::numeric_limits<double>::infinity();
  for (int k = 0; k <= 40; ++k) {
    const int away = k % 2 == 0 ? k / 2 : -(k + 1) / 2;
    scene.spacing = estimate * (1 + layer * away / 20);
    if (const double miss = std::abs(count_fluid(scene) - wanted); miss < best_miss) {
      best = scene.spacing;
      best_miss = miss;
    }
  }
  return best;
}

std::int64_t parse_particle_count(std::string_view text) {
  return parse_shared_particle_count(text, 1);
}

std::int64_t parse_shared_particle_count(std::string_view text, int processes) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const std::string_view suffix(end, text.end());
  if (suffix == "k" || suffix == "K")
    value *= 1e3;
  else if (suffix == "M" || suffix == "m")
    value *= 1e6;
  else if (suffix == "G" || suffix == "g")
    value *= 1e9;
  else if (!suffix.empty())
    value = 0;

  if (error != std::errc{} || !(value >= 1) || std::abs(value - std::round(value)) > 1e-3) {
    throw bad_input("--particles takes a whole count such as 400, 400k or 1.5M, not '{}'.", text);
  }
  if (value > processes * kMostParticles) {
    throw bad_input("{} particles will not fit in memory; the limit is {:.0f}. Ask for fewer.",
                    text, processes * kMostParticles);
  }
  return std::llround(value);
}

}  // namespace spillway
