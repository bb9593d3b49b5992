// The part of equations.hpp that takes the two passes of a leapfrog step.
#include <numeric>
#include <utility>

#include "sim/reference/bodies.hpp"
#include "sim/reference/equations.hpp"
#include "sim/reference/open_boundaries.hpp"
#include "sim/reference/point_index.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/poses.hpp"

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
  if (!model.free_bodies().empty()) return sources;      // all of the water around a body moves it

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

// The walls of the first `count` rigid bodies.
std::vector<WallParticle> walls_of_bodies(std::span<const WallParticle> walls, std::size_t count) {
  std::vector<WallParticle> own;
  std::ranges::copy_if(walls, std::back_inserter(own), [&](const WallParticle& wall) {
    return wall.rigid_body >= 0 && std::cmp_less(wall.rigid_body, count);
  });
  return own;
}

// The densities are still those of the last midstep.
std::vector<FluidParticle> moved_to_midstep(const Model& model, double dt,
                                            std::span<const FluidParticle> fluid,
                                            Precision precision) {
  std::vector<FluidParticle> midstep(fluid.begin(), fluid.end());
  for (FluidParticle& particle : midstep) {
    const glm::dvec3 position = particle.position + dt / 2 * particle.velocity;
    particle.position =
        model.wrapped(precision == Precision::kFloat ? glm::dvec3(glm::vec3(position)) : position);
    particle.velocity += dt / 2 * particle.last_rates.acceleration;  // for the Coriolis force
  }
  return midstep;
}

}  // namespace

Step step_of(const Model& model, const Progress& progress, std::span<const FluidParticle> fluid,
             std::span<const WallParticle> walls, std::span<const BodyState> free_bodies,
             std::span<const std::size_t> wanted, Precision precision) {
  Step step{{}, interval_of(model, progress)};
  if (!model.is_leapfrog()) {
    step.rates = rates_at(model, progress.time, fluid, walls, wanted);
    return step;
  }
  const double dt = progress.dt;
  const double midstep_time = progress.time + dt / 2;
  const std::vector<BodyState> poses = poses_at(model, progress.time, free_bodies);
  const std::vector<BodyState> midstep_poses = coasted(poses, dt / 2);
  const std::vector<WallParticle> start_walls = with_poses(model, walls, poses);
  const std::vector<WallParticle> midstep_walls = with_poses(model, walls, midstep_poses);
  std::vector<FluidParticle> midstep = moved_to_midstep(model, dt, fluid, precision);

  // The first pass takes the densities from the middle of the last step to the middle of this one.
  const std::vector<std::size_t> sources =
      sources_of_pressure(model, midstep_time, midstep, midstep_walls, wanted);
  std::vector<Rates> first =
      terms_at(model, progress.time, fluid, start_walls, sources, Terms::kAllButPressure);
  replace_rates_in_buffers(model, fluid, sources, first);
  const double damper = model.scene.acoustic_damping * model.smoothing_length / model.sound_speed;
  const double seconds = progress.previous_dt / 2 + model.extrapolation_factor() * dt + damper;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    midstep[sources[k]].density += seconds * first[k].density_rate;
    midstep[sources[k]].last_rates = first[k];
  }

  step.rates = terms_at(model, midstep_time, midstep, midstep_walls, wanted, Terms::kPressure);
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    Rates& rates = step.rates[k];
    if (buffer_at(model, fluid[wanted[k]].position) != nullptr) rates = {};
    const Rates& of_first_pass = midstep[wanted[k]].last_rates;
    rates.acceleration += of_first_pass.acceleration;
    rates.density_rate += of_first_pass.density_rate;
    rates.shift = of_first_pass.shift;
    if (const PlacedInlet* inlet = inlet_at(model, fluid[wanted[k]].position)) {
      const glm::dvec3 velocity = inlet->speed_at(progress.time) * inlet->direction;
      rates.acceleration = model.buffer_rate() * (velocity - fluid[wanted[k]].velocity);
    }
  }
  if (poses.empty()) return step;

  const std::vector<WallLoad> viscous =
      loads_on(model, progress.time, fluid, walls_of_bodies(start_walls, poses.size()),
               Terms::kAllButPressure);
  std::vector<WallLoad> loads =
      loads_on(model, midstep_time, midstep, walls_of_bodies(midstep_walls, free_bodies.size()),
               Terms::kPressure);
  for (std::size_t w = 0; w < loads.size(); ++w) loads[w].force += viscous[w].force;
  step.interval.poses =
      poses_at(model, progress.time + dt, moved_bodies(model, progress, poses, loads));
  step.entering = entering_particles(model, progress, step.interval.poses, viscous);
  return step;
}

}  // namespace spillway::reference
