#include "sim/scene/model.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <numbers>

#include "sim/failure.hpp"

namespace spillway {
namespace {

// Sites are counted from the tank's lowest corner.
class Lattice {
 public:
  explicit Lattice(const Scene& scene) : scene_(scene), size_(scene.tank.max - scene.tank.min) {
    if (scene.dimension == 2) size_.y = 1;
    const glm::dvec3 sites = glm::max(glm::round(size_ / scene.spacing), 1.0);
    sites_ = bounded(scene.dimension == 2 ? glm::dvec3(sites.x, 1, sites.z) : sites);
    pitch_ = size_ / glm::dvec3(sites_);
  }

  [[nodiscard]] glm::dvec3 pitch() const { return pitch_; }
  [[nodiscard]] Sites tank() const { return {{}, sites_}; }

  // The sites whose centres lie in the box, and in the tank or above its open top.
  [[nodiscard]] Sites sites_in(const Box& box) const {
    glm::dvec3 limit(sites_);
    if (scene_.open_top) limit.z = std::numeric_limits<double>::infinity();
    const auto nearest_boundary = [&](glm::dvec3 point) {
      // The nudge decides exact ties the same way wherever the scene sits.
      const glm::dvec3 sites = glm::floor((point - scene_.tank.min) / pitch_ + (0.5 + 1e-6));
      return bounded(glm::clamp(sites, glm::dvec3(0), limit));
    };
    Sites sites{nearest_boundary(box.min), nearest_boundary(box.max)};
    if (scene_.dimension == 2) sites.max.y = 1;
    return sites;
  }

  // However thin an obstacle is, it must hold water back.
  [[nodiscard]] Sites solid_sites_in(const Box& box) const {
    Sites sites = sites_in(box);
    const int top = scene_.open_top ? sites.min.z : sites_.z - 1;
    sites.min = glm::min(sites.min, glm::ivec3(sites_.x - 1, sites_.y - 1, top));
    sites.max = glm::max(sites.max, sites.min + 1);
    return sites;
  }

  [[nodiscard]] Box box_of(const Sites& sites) const {
    return {glm::dvec3(sites.min) * pitch_ - 0.5 * size_,
            glm::dvec3(sites.max) * pitch_ - 0.5 * size_};
  }

 private:
  [[nodiscard]] glm::ivec3 bounded(glm::dvec3 sites) const {
    if (!glm::all(glm::lessThanEqual(sites, glm::dvec3(kMostSitesAlongAxis)))) {
      throw bad_input(
          "At spacing {:g}, '{}' is {:.3g} particles across; the limit is {}. Use a "
          "larger spacing or fewer particles, and check that lengths are in metres.",
          scene_.spacing, scene_.name, std::max({sites.x, sites.y, sites.z}), kMostSitesAlongAxis);
    }
    return {sites};
  }

  const Scene& scene_;
  glm::dvec3 size_;
  glm::ivec3 sites_{};
  glm::dvec3 pitch_{};
};

void place_fluid(const Scene& scene, const Lattice& lattice, Model& model) {
  for (const Box& box : scene.obstacles) {
    model.obstacle_regions.push_back(lattice.solid_sites_in(box));
  }
  for (const Box& box : scene.fluid) {
    model.fluid_regions.push_back(lattice.sites_in(box));
    model.fluid_sites.add(model.fluid_regions.back(), model.obstacle_regions);
  }
}

void place_walls(const Lattice& lattice, Model& model) {
  // Enough layers that water on a wall's very surface finds its support full.
  glm::ivec3 layers(glm::ceil(model.support() / model.pitch - 0.5));
  if (model.dimension == 2) layers.y = 0;

  const std::vector<Sites> inside = {lattice.tank()};
  Sites outside{inside[0].min - layers, inside[0].max + layers};
  if (model.open_top) outside.max.z = inside[0].max.z;
  model.wall_sites.add(outside, inside);
  for (const Sites& slab : model.wall_sites.boxes()) model.solids.push_back(lattice.box_of(slab));

  for (const Sites& obstacle : model.obstacle_regions) {
    const std::vector<Sites> core = {{obstacle.min + layers, obstacle.max - layers}};
    model.wall_sites.add(obstacle, core);
    model.obstacles.push_back(lattice.box_of(obstacle));
    model.solids.push_back(model.obstacles.back());
    outside.max.z = std::max(outside.max.z, obstacle.max.z);
  }
  for (const Sites& fluid : model.fluid_regions) {
    outside.max.z = std::max(outside.max.z, fluid.max.z);
  }
  model.bounds = lattice.box_of(outside);
}

double fall_height(const Scene& scene) {
  const double strength = glm::length(scene.gravity);
  if (strength == 0) return 0;
  const glm::dvec3 up = -scene.gravity / strength;
  const auto highest = [](const Box& box, glm::dvec3 direction) {
    return glm::dot(glm::max(box.min * direction, box.max * direction), glm::dvec3(1));
  };
  double height = 0;
  for (const Box& box : scene.fluid) {
    height = std::max(height, highest(box, up) + highest(scene.tank, -up));
  }
  return height;
}

void derive_physics(const Scene& scene, Model& model) {
  model.gravity = scene.gravity;
  model.density = scene.density;
  model.mass = scene.density * model.pitch.x * model.pitch.y * model.pitch.z;
  model.smoothing_length =
      scene.spacing * scene.smoothing_ratio.value_or(std::sqrt(scene.dimension));
  model.artificial_viscosity = scene.artificial_viscosity;
  model.density_diffusion = scene.density_diffusion;
  model.courant = scene.courant;
  model.fall_height = fall_height(scene);
  // Density varies as the square of the Mach number, so Mach 0.1 keeps it within 1%.
  const double fall_speed = std::sqrt(2 * glm::length(scene.gravity) * model.fall_height);
  model.sound_speed = scene.sound_speed.value_or(std::max(10 * fall_speed, 1.0));
}

void require_fluid_in_every_region(const Scene& scene, const Model& model) {
  for (int axis = 0; axis < 3; axis += scene.dimension == 3 ? 1 : 2) {
    if (scene.tank.max[axis] - scene.tank.min[axis] < scene.spacing) {
      throw bad_input(
          "The tank of '{}' is narrower than the spacing, {:g}. Use a smaller spacing "
          "or more particles.",
          scene.name, scene.spacing);
    }
  }
  for (std::size_t k = 0; k < model.fluid_regions.size(); ++k) {
    if (model.fluid_regions[k].empty()) {
      throw bad_input(
          "[[fluid]] number {} of '{}' is too thin to hold a particle at spacing {:g}. "
          "Use a smaller spacing or more particles.",
          k + 1, scene.name, scene.spacing);
    }
  }
  if (model.fluid_sites.count() == 0) {
    throw bad_input("All the fluid of '{}' lies inside obstacles.", scene.name);
  }
}

double fluid_count(const Scene& scene) {
  Model model;
  place_fluid(scene, Lattice(scene), model);
  return model.fluid_sites.count();
}

}  // namespace

double Model::fall_time() const {
  return fall_height > 0 ? std::sqrt(2 * fall_height / glm::length(gravity)) : 0;
}

double Model::pressure_at(double density_offset) const {
  return stiffness() * (std::pow(1 + density_offset / density, 7) - 1);
}

double Model::density_offset_at(double pressure) const {
  return density * (std::pow(1 + pressure / stiffness(), 1.0 / 7) - 1);
}

// The stiffest mode decays at about (7 delta + 1.5 alpha) c / h, and Adams-Bashforth is stable
// while that times dt is under 1. This keeps it under twice the Courant number.
double Model::signal_speed() const {
  return sound_speed * std::max(1.0, 4 * density_diffusion + artificial_viscosity);
}

// A sound wave that turns z radians in a step grows by z^4 / 4 a step under Adams-Bashforth, and
// shrinks by z^2 for each unit of lead past a half. Both the fastest wave's z and its damping by
// viscosity and diffusion are taken on the safe side.
double Model::lead() const {
  const double z_squared = std::pow(1.5 * courant, 2);
  const double damping = courant * (0.1 * artificial_viscosity + 0.5 * density_diffusion);
  return 0.5 + std::max(0.0, z_squared / 4 - damping / z_squared);
}

double Model::gradient_scale() const {
  const double h = smoothing_length;
  const double sigma = dimension == 3 ? 21 / (16 * h * h * h) : 7 / (4 * h * h);
  return mass * 5 * sigma / (std::numbers::pi * h * h);
}

Model make_model(const Scene& scene) {
  if (!(scene.spacing >= kSmallestSpacing && scene.spacing <= kLargestSpacing)) {
    throw bad_input("The spacing is {}, but must be from {} to {} m.", scene.spacing,
                    kSmallestSpacing, kLargestSpacing);
  }
  const Lattice lattice(scene);
  Model model;
  model.name = scene.name;
  model.dimension = scene.dimension;
  model.spacing = scene.spacing;
  model.pitch = lattice.pitch();
  model.centre = 0.5 * (scene.tank.min + scene.tank.max);
  model.tank = lattice.box_of(lattice.tank());
  model.open_top = scene.open_top;
  derive_physics(scene, model);
  place_fluid(scene, lattice, model);
  require_fluid_in_every_region(scene, model);
  place_walls(lattice, model);

  if (const double total = model.fluid_sites.count() + model.wall_sites.count();
      total > kMostParticles) {
    throw bad_input(
        "At spacing {:g}, '{}' has {:.3g} fluid and wall particles, which will not fit "
        "in memory; the limit is {:.0f}. Use a larger spacing or fewer particles.",
        scene.spacing, scene.name, total, kMostParticles);
  }
  model.fluid_count = static_cast<std::int64_t>(model.fluid_sites.count());
  model.wall_count = static_cast<std::int64_t>(model.wall_sites.count());
  return model;
}

double spacing_for(Scene scene, std::int64_t particles) {
  const auto wanted = static_cast<double>(particles);
  for (int round = 0; round < 4; ++round) {
    const double count = fluid_count(scene);
    scene.spacing *= count > 0 ? std::pow(count / wanted, 1.0 / scene.dimension) : 0.1;
  }
  // The count moves in jumps, a layer of particles at a time, so try the spacings around.
  const double estimate = scene.spacing;
  const double layer = std::min(0.5, std::pow(wanted, -1.0 / scene.dimension));
  double best = estimate;
  double best_miss = std::numeric_limits<double>::infinity();
  for (int k = 0; k <= 40; ++k) {
    const int away = k % 2 == 0 ? k / 2 : -(k + 1) / 2;
    scene.spacing = estimate * (1 + layer * away / 20);
    if (const double miss = std::abs(fluid_count(scene) - wanted); miss < best_miss) {
      best = scene.spacing;
      best_miss = miss;
    }
  }
  return best;
}

std::int64_t parse_particle_count(std::string_view text) {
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
  if (value > kMostParticles) {
    throw bad_input("{} particles will not fit in memory; the limit is {:.0f}. Ask for fewer.",
                    text, kMostParticles);
  }
  return std::llround(value);
}

}  // namespace spillway
