#include "sim/measure/fit.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "sim/gpu/admission.hpp"
#include "sim/host_memory.hpp"
#include "sim/scene/placement.hpp"

namespace spillway {
namespace {

// The best of a few tries, since the first wakes up the threads or the card.
double pace_of(const Scene& scene, Backend backend) {
  const std::unique_ptr<Solver> solver = make_solver(make_model(scene), backend, {});
  const std::int64_t steps = backend == Backend::kGpu ? 60 : 12;
  double best = 0;
  for (int round = 0; round < 4; ++round) {
    const Progress before = solver->progress();
    const Stopwatch stopwatch;
    require(solver->advance({.step = before.step + steps}));
    best = std::max(best, (solver->progress().time - before.time) / stopwatch.seconds());
  }
  return best;
}

}  // namespace

double spacing_for_pace(Scene scene, Backend backend, double pace) {
  const double coarsest = spacing_for(scene, 400);
  if (backend == Backend::kReference || backend == Backend::kVirtual) return coarsest;
  scene.spacing = spacing_for(scene, backend == Backend::kGpu ? 30'000 : 1000);
  for (int round = 0; round < 3; ++round) {
    // Half the spacing takes twice the steps, each for 4 or 8 times the particles.
    const double factor = std::pow(pace / pace_of(scene, backend), 1.0 / (scene.dimension + 1));
    scene.spacing = std::min(scene.spacing * std::clamp(factor, 0.5, 2.0), coarsest);
  }
  return scene.spacing;
}

std::int64_t most_particles(const Scene& scene, const Model& model, Backend backend) {
  // Bytes for a fluid particle, with its share of walls, and copies for the picture and a snapshot.
  constexpr std::array kOnHost = {220.0, 400.0, 800.0, 20000.0};  // by back end
  double most = available_host_bytes() / kOnHost.at(static_cast<std::size_t>(backend));
  if (backend == Backend::kGpu) most = std::min(most, gpu::most_particles_on_device());

  const auto count = static_cast<double>(model.fluid_count);
  const glm::dvec3 sites = glm::max((scene.tank.max - scene.tank.min) / scene.spacing, 1.0);
  double finer = kMostSitesAlongAxis / std::max({sites.x, sites.y, sites.z});
  if (has_shapes(scene) && scene.dimension == 3)
    finer = std::min(finer, std::sqrt(kMostColumns / (sites.x * sites.y)));
  return std::llround(std::min(most, 0.8 * count * std::pow(finer, scene.dimension)));
}

}  // namespace spillway
