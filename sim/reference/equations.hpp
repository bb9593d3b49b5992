// The equations of docs/method.md, in double precision and as a textbook would write them. They
// share no arithmetic with the fast solvers, so that a bug cannot agree with itself.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "sim/scene/walls.hpp"
#include "sim/state.hpp"

namespace spillway::reference {

struct Rates {
  glm::dvec3 acceleration{};
  double density_rate = 0;
  glm::dvec3 shift{};  // a velocity that moves the particle, and carries no momentum
};

struct FluidParticle {
  glm::dvec3 position{};
  glm::dvec3 velocity{};
  double density = 0;
  Rates last_rates;
  bool removed = false;
};

FluidParticle to_fluid_particle(const Model& model, const Particle& stored);
Particle to_particle(const Model& model, const FluidParticle& particle);

// The force on a kilogram, as seen from the tank: gravity, and the Euler, centrifugal and Coriolis
// forces.
glm::dvec3 body_force(const Model& model, const MotionSample& now, glm::dvec3 position,
                      glm::dvec3 velocity = {});

// The leapfrog takes the terms in two groups. The body force goes with the pressure.
enum class Terms : std::uint8_t { kAll, kAllButPressure, kPressure };

// What those terms add to the rates of the particles listed in `wanted`.
std::vector<Rates> terms_at(const Model& model, double time, std::span<const FluidParticle> fluid,
                            std::span<const WallParticle> walls,
                            std::span<const std::size_t> wanted, Terms terms);
// The same, with all terms.
std::vector<Rates> rates_at(const Model& model, double time, std::span<const FluidParticle> fluid,
                            std::span<const WallParticle> walls,
                            std::span<const std::size_t> wanted);
// The same at time zero, among walls that have only a position.
std::vector<Rates> rates_of(const Model& model, std::span<const FluidParticle> fluid,
                            std::span<const glm::vec3> walls, std::span<const std::size_t> wanted);

// How the leapfrog holds the positions of the middle of a step. The fast solvers use float32.
enum class Precision : std::uint8_t { kDouble, kFloat };

// What the fluid does to one wall particle, and the density that it gives it.
struct WallLoad {
  glm::dvec3 position{};
  glm::dvec3 force{};  // in newtons; in 2D, for each metre of depth
  double density = 0;
};

// The walls of rigid bodies must have been placed by with_poses().
std::vector<WallLoad> loads_on(const Model& model, double time,
                               std::span<const FluidParticle> fluid,
                               std::span<const WallParticle> walls, Terms terms);
// The sum of those forces.
glm::dvec3 force_on(const Model& model, std::span<const FluidParticle> fluid,
                    std::span<const WallParticle> walls, double time);

struct Move {
  FluidParticle particle;
  bool blocked = false;
  bool diverged = false;
  bool left = false;  // it is removed because it passed an outlet
};

// Where the walls are at a step's start and at its end.
struct Interval {
  MotionSample start;
  MotionSample end;
  std::vector<BodyState> poses = {};  // of the rigid bodies, at the end
};
// Without the poses.
Interval interval_of(const Model& model, const Progress& progress);

// All that the model's integrator finds in the next step, before it moves the water.
struct Step {
  std::vector<Rates> rates;  // of the wanted particles
  Interval interval = {};
  std::vector<FluidParticle> entering = {};  // through the inlets, at the end of the step
};

Step step_of(const Model& model, const Progress& progress, std::span<const FluidParticle> fluid,
             std::span<const WallParticle> walls, std::span<const BodyState> free_bodies,
             std::span<const std::size_t> wanted, Precision precision);

// One particle, one step later. Only the two time steps are read from `progress`.
Move move(const Model& model, const FluidParticle& particle, const Rates& rates,
          const Progress& progress, const Interval& interval = {});

// What limits the time step as a speed: the particle's own, and for the leapfrog also the rise of
// its sound speed, and twice the speed of a moving obstacle at that time.
double limiting_speed(const Model& model, const FluidParticle& particle);
double limiting_speed_of_walls(const Model& model, double time);
double limiting_speed_of_bodies(const Model& model, std::span<const BodyState> poses);

// `top_speed` is the largest of those.
double time_step(const Model& model, double top_speed, double top_acceleration);
// The same with one more limit of the leapfrog, by the largest |drho/dt|.
double time_step(const Model& model, double top_speed, double top_acceleration,
                 double top_density_rate);

// Zero inside a wall or a box at rest.
double distance_to_solids(const Model& model, glm::dvec3 point);

}  // namespace spillway::reference
