// The sums over neighbours: one function for each term of docs/method.md.
#include "sim/reference/equations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/reference/point_index.hpp"
#include "sim/scene/wall_law.hpp"

namespace spillway::reference {
namespace {

constexpr double kGamma = 7;

double tait_constant(const Model& model) {
  return model.density * model.sound_speed * model.sound_speed / kGamma;
}

double tait_pressure(const Model& model, double density) {
  return tait_constant(model) * (std::pow(density / model.density, kGamma) - 1);
}

double tait_density(const Model& model, double pressure) {
  return model.density * std::pow(pressure / tait_constant(model) + 1, 1 / kGamma);
}

double wendland_norm(const Model& model) {
  const double h = model.smoothing_length;
  return model.dimension == 2 ? 7 / (4 * std::numbers::pi * h * h)
                              : 21 / (16 * std::numbers::pi * h * h * h);
}

// W(r) and dW/dr, for r < 2h.
double wendland(const Model& model, double r) {
  const double q = r / model.smoothing_length;
  const double u = 1 - q / 2;
  return wendland_norm(model) * u * u * u * u * (2 * q + 1);
}

double wendland_slope(const Model& model, double r) {
  const double q = r / model.smoothing_length;
  const double u = 1 - q / 2;
  return -5 * q * u * u * u * wendland_norm(model) / model.smoothing_length;
}

// A fluid or wall particle, as its neighbours see it.
struct Neighbor {
  glm::dvec3 position;
  glm::dvec3 velocity;
  double density;
  double pressure;
  bool is_fixed = false;  // a wall that does not move, whatever `velocity` says
  bool is_wall = true;
  double eddy_viscosity = 0;
};

// A wall particle, with the state of the fluid extrapolated to it (Adami, Hu and Adams 2012).
Neighbor extrapolated_wall(const Model& model, const MotionSample& now, const WallParticle& wall,
                           const std::vector<Neighbor>& particles, const PointIndex& fluid) {
  const Pose pose = wall.mover == kFixed ? Pose{} : now.movers.at(wall.mover);
  const glm::dvec3 position = glm::dvec3(wall.rest) + glm::dvec3(pose.offset);
  const glm::dvec3 own_velocity = glm::dvec3(wall.velocity) + glm::dvec3(pose.velocity);
  double weights = 0;
  double pressures = 0;
  glm::dvec3 moments{};
  glm::dvec3 velocities{};
  fluid.for_images_near(position, model.period, [&](std::size_t f) {
    const glm::dvec3 r = model.wrapped(position - particles[f].position);
    const double w = wendland(model, glm::length(r));
    weights += w;
    pressures += particles[f].pressure * w;
    moments += particles[f].density * r * w;
    velocities += particles[f].velocity * w;
  });
  const bool is_fixed = wall.mover == kFixed && wall.rigid_body < 0;
  if (!(weights > 0)) return {position, own_velocity, model.density, 0, is_fixed};

  const glm::dvec3 wall_body_force =
      model.non_periodic_part(body_force(model, now, position)) - glm::dvec3(pose.acceleration);
  const double pressure = std::max((pressures + glm::dot(wall_body_force, moments)) / weights, 0.0);
  const glm::dvec3 water = velocities / weights;
  const glm::dvec3 normal = wall.normal;
  const glm::dvec3 tangential =
      water - own_velocity - glm::dot(water - own_velocity, normal) * normal;
  glm::dvec3 velocity = own_velocity;
  if (model.slip == Slip::kNone) velocity -= tangential;
  if (model.slip == Slip::kFree) velocity += tangential;
  return {position, velocity, tait_density(model, pressure), pressure, is_fixed};
}

// Particle i and its neighbour j, with the symbols of docs/method.md.
struct Pair {
  const Neighbor& i;
  const Neighbor& j;
  glm::dvec3 r;  // x_i - x_j
  glm::dvec3 v;  // v_i - v_j
  double distance;
  double mean_density;
  glm::dvec3 gradient;  // of W
};

// The term Pi of the momentum equation (Monaghan 1992).
glm::dvec3 artificial_viscosity(const Model& model, const Pair& pair) {
  const double v_dot_r = glm::dot(pair.v, pair.r);
  if (!(v_dot_r < 0)) return {};
  const double h = model.smoothing_length;
  const double mu = h * v_dot_r / (pair.distance * pair.distance + 0.01 * h * h);
  const double pi = -model.artificial_viscosity * model.sound_speed * mu / pair.mean_density;
  return -model.mass * pi * pair.gradient;
}

// The momentum equation (Monaghan 1992).
glm::dvec3 pressure_acceleration(const Model& model, const Pair& pair) {
  const double pressure = pair.i.pressure / (pair.i.density * pair.i.density) +
                          pair.j.pressure / (pair.j.density * pair.j.density);
  return -model.mass * pressure * pair.gradient;
}

// Zhang, Hu and Adams 2017, less what the laminar viscosity already gives.
glm::dvec3 riemann_dissipation(const Model& model, const Pair& pair) {
  const double h = model.smoothing_length;
  const double approach = std::max(
      -glm::dot(pair.v, pair.r) / std::sqrt(pair.distance * pair.distance + 0.01 * h * h), 0.0);
  const double signal =
      std::clamp(model.scene.riemann_dissipation * approach - 16 * model.kinematic_viscosity / h,
                 0.0, model.sound_speed);
  return -model.mass * signal * approach / pair.mean_density * pair.gradient;
}

// The law of the wall, shared out over the pairs of a fluid and a wall particle.
glm::dvec3 wall_friction(const Model& model, const WallLaw& law, const Pair& pair) {
  const double speed = glm::length(pair.v);
  const double drag = std::max(law.rough * speed, law.smooth * std::pow(speed, 0.75));
  return model.mass / model.density * law.length * drag * wendland_slope(model, pair.distance) /
         pair.distance * pair.v;
}

// The parabolic profile of a wide channel (Nezu and Rodi 1986).
double eddy_viscosity(const Model& model, const FluidParticle& particle) {
  if (model.scene.roughness == 0 || particle.removed) return 0;
  const double z = height_above_bed(model, particle.position);
  const double below_surface = (particle.density / model.density - 1) * model.sound_speed *
                               model.sound_speed / std::abs(model.gravity.z);
  if (z <= 0 || below_surface <= 0) return 0;
  const double speed_over_shear_velocity =
      std::max(std::log(z / (model.scene.roughness / 30)), std::log(3.0)) / kKarman;
  const double shear_velocity = glm::length(particle.velocity) / speed_over_shear_velocity;
  return std::min(kKarman * shear_velocity * z * (1 - z / (z + below_surface)),
                  most_eddy_viscosity(model));
}

// Monaghan and Gingold 1983, or Morris, Fox and Zhu 1997.
glm::dvec3 viscous_term(const Model& model, const Pair& pair, double viscosity) {
  if (model.has_central_viscosity()) {
    return 2 * (model.dimension + 2) * viscosity * model.mass / pair.mean_density *
           glm::dot(pair.v, pair.r) / (pair.distance * pair.distance) * pair.gradient;
  }
  return 2 * viscosity * model.mass / pair.mean_density * wendland_slope(model, pair.distance) /
         pair.distance * pair.v;
}

// The terms that depend on whether one of the two is a wall.
glm::dvec3 dissipation(const Model& model, const WallLaw& law, const Pair& pair) {
  if (pair.i.is_wall || pair.j.is_wall)
    return model.scene.has_wall_law ? wall_friction(model, law, pair)
                                    : artificial_viscosity(model, pair);
  return artificial_viscosity(model, pair) + riemann_dissipation(model, pair) +
         viscous_term(model, pair, (pair.i.eddy_viscosity + pair.j.eddy_viscosity) / 2);
}

glm::dvec3 wave_absorption(const Model& model, const Neighbor& self) {
  double rate = 0;
  for (const AbsorbingZone& zone : model.scene.absorbing_zones) {
    const double along =
        glm::dot(self.position + model.centre - zone.start, glm::normalize(zone.end - zone.start));
    rate +=
        zone.rate * std::pow(std::clamp(along / glm::distance(zone.start, zone.end), 0.0, 1.0), 2);
  }
  return -std::min(rate, model.buffer_rate()) * self.velocity;
}

double continuity(const Model& model, const Pair& pair) {
  return model.mass * glm::dot(pair.j.is_fixed ? pair.i.velocity : pair.v, pair.gradient);
}

// Molteni and Colagrossi 2009, without the hydrostatic part (Fourtakas et al. 2019).
double density_diffusion(const Model& model, const Pair& pair, glm::dvec3 gravity) {
  if (pair.j.is_wall && model.scene.scheme == Scheme::kLowDissipation) return 0;
  const double c = model.sound_speed;
  const double hydrostatic =
      model.density * glm::dot(model.non_periodic_part(gravity), pair.r) / (c * c);
  const glm::dvec3 psi = 2 * (pair.i.density - pair.j.density - hydrostatic) * pair.r /
                         (pair.distance * pair.distance);
  return model.density_diffusion * model.smoothing_length * c * glm::dot(psi, pair.gradient) *
         model.mass / pair.mean_density;
}

// Lind et al. 2012; Sun et al. 2017.
struct Shifting {
  glm::dvec3 concentration_gradient{};
  glm::dvec3 total_density_gradient{};  // of its own and its neighbours' densities together
  double position_divergence = 0;

  void add(const Model& model, const Pair& pair) {
    concentration_gradient += model.mass / model.density * pair.gradient;
    total_density_gradient += (pair.j.is_fixed ? 1 : 2) * model.mass * pair.gradient;
    position_divergence -= model.mass / model.density * glm::dot(pair.r, pair.gradient);
  }

  void finish(const Model& model, const Neighbor& self, Rates& rates) const {
    const double submerged =
        std::clamp((position_divergence / model.dimension - 0.96) / 0.02, 0.0, 1.0);
    const glm::dvec3 gradient = submerged * concentration_gradient;
    rates.shift = -model.shifting * model.smoothing_length * model.sound_speed * gradient;
    rates.acceleration +=
        2 * model.density * self.pressure / (self.density * self.density) * gradient;
    rates.density_rate += glm::dot(rates.shift, total_density_gradient);
  }
};

struct Sums {
  Rates rates;
  Shifting shifting = {};
  Terms terms = Terms::kAll;
  WallLaw law = {};
};

void add_pair(const Model& model, const Neighbor& i, const Neighbor& j, glm::dvec3 gravity,
              Sums& sums) {
  const glm::dvec3 r = model.wrapped(i.position - j.position);
  const double distance = glm::length(r);
  if (distance == 0) return;
  const Pair pair{i,
                  j,
                  r,
                  i.velocity - j.velocity,
                  distance,
                  (i.density + j.density) / 2,
                  wendland_slope(model, distance) * r / distance};
  if (sums.terms != Terms::kAllButPressure)
    sums.rates.acceleration += pressure_acceleration(model, pair);
  if (sums.terms != Terms::kPressure) {
    sums.rates.acceleration += dissipation(model, sums.law, pair);
    sums.rates.acceleration += viscous_term(model, pair, model.kinematic_viscosity);
    sums.rates.density_rate += continuity(model, pair);
    sums.rates.density_rate += density_diffusion(model, pair, gravity);
    sums.shifting.add(model, pair);
  }
}

// The fluid and then the walls, each with an index.
struct AllParticles {
  std::vector<Neighbor> particles;
  PointIndex fluid;
  PointIndex walls;
};

AllParticles all_particles_of(const Model& model, const MotionSample& now,
                              std::span<const FluidParticle> fluid,
                              std::span<const WallParticle> walls) {
  AllParticles everything{
      {}, PointIndex(2 * model.smoothing_length), PointIndex(2 * model.smoothing_length)};
  std::vector<Neighbor>& particles = everything.particles;
  for (const FluidParticle& particle : fluid) {
    if (!particle.removed) everything.fluid.insert(particle.position, particles.size());
    particles.push_back({particle.position, particle.velocity, particle.density,
                         tait_pressure(model, particle.density), false, false,
                         eddy_viscosity(model, particle)});
  }
  particles.resize(fluid.size() + walls.size());
#pragma omp parallel for schedule(dynamic, 64) if (particles.size() > 2000)
  for (std::size_t w = 0; w < walls.size(); ++w)
    particles[fluid.size() + w] =
        extrapolated_wall(model, now, walls[w], particles, everything.fluid);
  for (std::size_t w = fluid.size(); w < particles.size(); ++w)
    everything.walls.insert(particles[w].position, w);
  return everything;
}

}  // namespace

glm::dvec3 body_force(const Model& model, const MotionSample& now, glm::dvec3 position,
                      glm::dvec3 velocity) {
  const glm::dvec3 r = position - model.pivot();
  return now.gravity + glm::cross(r, now.angular_acceleration) +
         glm::dot(now.angular_velocity, now.angular_velocity) * r -
         glm::dot(now.angular_velocity, r) * now.angular_velocity +
         2.0 * glm::cross(velocity, now.angular_velocity);
}

std::vector<Rates> rates_of(const Model& model, std::span<const FluidParticle> fluid,
                            std::span<const glm::vec3> walls, std::span<const std::size_t> wanted) {
  std::vector<WallParticle> fixed(walls.size());
  for (std::size_t w = 0; w < walls.size(); ++w) fixed[w].rest = walls[w];
  return rates_at(model, 0, fluid, fixed, wanted);
}

std::vector<Rates> rates_at(const Model& model, double time, std::span<const FluidParticle> fluid,
                            std::span<const WallParticle> walls,
                            std::span<const std::size_t> wanted) {
  return terms_at(model, time, fluid, walls, wanted, Terms::kAll);
}

std::vector<Rates> terms_at(const Model& model, double time, std::span<const FluidParticle> fluid,
                            std::span<const WallParticle> walls,
                            std::span<const std::size_t> wanted, Terms terms) {
  const MotionSample now = motion_at(model, time);
  const AllParticles everything = all_particles_of(model, now, fluid, walls);
  const WallLaw law = wall_law_of(model);
  std::vector<Rates> all(wanted.size());
#pragma omp parallel for schedule(dynamic, 64) if (everything.particles.size() > 2000)
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    if (fluid[wanted[k]].removed) continue;
    const Neighbor& self = everything.particles[wanted[k]];
    const glm::dvec3 gravity = body_force(model, now, self.position);
    Sums sums{.rates = {}, .terms = terms, .law = law};
    if (terms != Terms::kAllButPressure)
      sums.rates.acceleration = body_force(model, now, self.position, self.velocity);
    if (terms != Terms::kPressure) sums.rates.acceleration += wave_absorption(model, self);
    const auto add = [&](std::size_t other) {
      add_pair(model, self, everything.particles[other], gravity, sums);
    };
    everything.fluid.for_images_near(self.position, model.period, add);
    everything.walls.for_images_near(self.position, model.period, add);

    if (model.shifting > 0 && terms != Terms::kPressure)
      sums.shifting.finish(model, self, sums.rates);
    all[k] = sums.rates;
  }
  return all;
}

// Every pair force is antisymmetric, so a wall particle feels the opposite of what it does.
std::vector<WallLoad> loads_on(const Model& model, double time,
                               std::span<const FluidParticle> fluid,
                               std::span<const WallParticle> walls, Terms terms) {
  if (walls.empty()) return {};
  const AllParticles everything = all_particles_of(model, motion_at(model, time), fluid, walls);
  const WallLaw law = wall_law_of(model);
  std::vector<WallLoad> loads(walls.size());
#pragma omp parallel for schedule(dynamic, 64) if (walls.size() > 2000)
  for (std::size_t w = 0; w < walls.size(); ++w) {
    const Neighbor& wall = everything.particles[fluid.size() + w];
    Sums sums{.rates = {}, .terms = terms, .law = law};
    everything.fluid.for_images_near(wall.position, model.period, [&](std::size_t f) {
      add_pair(model, wall, everything.particles[f], {}, sums);
    });
    loads[w] = {wall.position, model.mass * sums.rates.acceleration, wall.density};
  }
  return loads;
}

glm::dvec3 force_on(const Model& model, std::span<const FluidParticle> fluid,
                    std::span<const WallParticle> walls, double time) {
  glm::dvec3 force{};
  for (const WallLoad& load : loads_on(model, time, fluid, walls, Terms::kAll)) force += load.force;
  return force;
}

}  // namespace spillway::reference
