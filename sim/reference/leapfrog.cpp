// The part of equations.hpp that takes the two passes of a leapfrog step.
#include <numeric>

#include "sim/reference/equations.hpp"
#include "sim/reference/point_index.hpp"

namespace spillway::reference {
namespace {

// The particles whose density the pressure on `wanted` depends on: their fluid neighbours, and the
// fluid neighbours of the walls beside them.
std::vector<std::size_t> sources_of_pressure(const Model& model, double time,
                                             std::span<const FluidParticle> fluid,
                                             std::span<const WallParticle> walls,
                                             std::span<const std::size_t> wanted) {
  std::vector<std::size_t> sources(fluid.size());
  std::iota(sources.begin(), sources.end(), 0);
  if (2 * wanted.size() > fluid.size()) return sources;  // the search would save little

  PointIndex readers(model.support());
  const auto is_read = [&](const PointIndex& index, glm::dvec3 point) {
    bool found = false;
    index.for_images_near(point, model.period, [&](std::size_t) { found = true; });
    return found;
  };
  for (const std::size_t i : wanted) readers.insert(fluid[i].position, i);
  const PointIndex wanted_fluid = readers;
  const MotionSample now = motion_at(model, time);
  for (const WallParticle& wall : walls) {
    const Pose pose = wall.mover == kFixed ? Pose{} : now.movers.at(wall.mover);
    const glm::dvec3 position = glm::dvec3(wall.rest) + glm::dvec3(pose.offset);
    if (is_read(wanted_fluid, position)) readers.insert(position, 0);
  }
  std::erase_if(sources, [&](std::size_t j) { return !is_read(readers, fluid[j].position); });
  return sources;
}

}  // namespace

std::vector<Rates> rates_of_step(const Model& model, const Progress& progress,
                                 std::span<const FluidParticle> fluid,
                                 std::span<const WallParticle> walls,
                                 std::span<const std::size_t> wanted, Precision precision) {
  if (!model.is_leapfrog()) return rates_at(model, progress.time, fluid, walls, wanted);

  const double dt = progress.dt;
  const double midstep_time = progress.time + dt / 2;
  std::vector<FluidParticle> midstep(fluid.begin(), fluid.end());
  for (FluidParticle& particle : midstep) {
    const glm::dvec3 position = particle.position + dt / 2 * particle.velocity;
    particle.position =
        model.wrapped(precision == Precision::kFloat ? glm::dvec3(glm::vec3(position)) : position);
    particle.velocity += dt / 2 * particle.last_rates.acceleration;  // for the Coriolis force
  }

  // The first pass takes the densities from the middle of the last step to the middle of this one.
  const std::vector<std::size_t> sources =
      sources_of_pressure(model, midstep_time, midstep, walls, wanted);
  const std::vector<Rates> first =
      terms_at(model, progress.time, fluid, walls, sources, Terms::kAllButPressure);
  const double seconds = progress.previous_dt / 2 + model.extrapolation_factor() * dt;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    midstep[sources[k]].density += seconds * first[k].density_rate;
    midstep[sources[k]].last_rates = first[k];
  }

  std::vector<Rates> rates =
      terms_at(model, midstep_time, midstep, walls, wanted, Terms::kPressure);
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const Rates& of_first_pass = midstep[wanted[k]].last_rates;
    rates[k].acceleration += of_first_pass.acceleration;
    rates[k].density_rate += of_first_pass.density_rate;
    rates[k].shift = of_first_pass.shift;
  }
  return rates;
}

}  // namespace spillway::reference
