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

// The rates of the particles listed in `wanted`.
std::vector<Rates> rates_at(const Model& model, double time, std::span<const FluidParticle> fluid,
                            std::span<const WallParticle> walls,
                            std::span<const std::size_t> wanted);
// The same at time zero, among walls that have only a position.
std::vector<Rates> rates_of(const Model& model, std::span<const FluidParticle> fluid,
                            std::span<const glm::vec3> walls, std::span<const std::size_t> wanted);

// What the fluid does to these walls, in newtons; in 2D, for each metre of depth.
glm::dvec3 force_on(const Model& model, std::span<const FluidParticle> fluid,
                    std::span<const WallParticle> walls, double time);

struct Move {
  FluidParticle particle;
  bool blocked = false;
  bool diverged = false;
};

// Where the walls are at a step's start and at its end.
struct Interval {
  MotionSample start;
  MotionSample end;
};
Interval interval_of(const Model& model, const Progress& progress);

// One particle, one step later. Only the two time steps are read from `progress`.
Move move(const Model& model, const FluidParticle& particle, const Rates& rates,
          const Progress& progress, const Interval& interval = {});

double time_step(const Model& model, double top_speed, double top_acceleration);

// Zero inside a wall or a box at rest.
double distance_to_solids(const Model& model, glm::dvec3 point);

}  // namespace spillway::reference
