#include "sim/scene/placement.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <limits>

#include "base/failure.hpp"
#include "sim/scene/body_placement.hpp"
#include "sim/scene/open_boundaries.hpp"
#include "sim/scene/shapes.hpp"
#include "sim/scene/warnings.hpp"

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

  [[nodiscard]] Voxels voxels_of(const Region& region, bool is_solid) const {
    if (region.shape == Shape::kBox)
      return Voxels(is_solid ? solid_sites_in(region) : sites_in(region));
    return sites_in_shape(region, scene_.dimension, scene_.tank.min, pitch_, sites_in(region));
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

bool is_plain_box(const Region& region) { return region.shape == Shape::kBox && !region.motion; }

void find_regions(const Scene& scene, const Lattice& lattice, Model& model) {
  model.dimension = scene.dimension;
  model.pitch = lattice.pitch();
  model.centre = 0.5 * (scene.tank.min + scene.tank.max);
  model.tank = lattice.box_of(lattice.tank());
  model.open_top = scene.open_top;
  if (const glm::dvec3 across = lattice.tank().max;
      has_shapes(scene) && across.x * across.y > kMostColumns) {
    throw bad_input(
        "At spacing {:g}, the floor of '{}' is {} by {} particles. With shapes other than fixed "
        "boxes "
        "the limit is {} in all. Use a larger spacing or fewer particles.",
        scene.spacing, scene.name, across.x, across.y, kMostColumns);
  }
  for (const Region& region : scene.obstacles)
    model.obstacle_regions.push_back(lattice.voxels_of(region, true));
  for (const Region& region : scene.fluid)
    model.fluid_regions.push_back(lattice.voxels_of(region, false));
  for (const FreeBody& body : scene.bodies)
    model.body_regions.push_back(lattice.voxels_of(body.region, true));
}

// Obstacles gain the sites that their thin parts need. Water does not, as that would add mass.
void keep_thin_parts(const Scene& scene, Model& model) {
  if (std::ranges::any_of(scene.fluid, &Region::has_old_sites)) {
    model.warnings.emplace_back(
        "The checkpoint was saved by an older Spillway, which left gaps in thin parts and in the "
        "overlaps of meshes. This run keeps those gaps. A new run would close them.");
    return;
  }
  std::vector<ThinParts> all;
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    const Region& region = scene.obstacles[k];
    Voxels& voxels = model.obstacle_regions[k];
    const ThinParts& parts = all.emplace_back(thin_parts_of(region, voxels, model));
    voxels = voxels.with(parts.missing_sites);
    if (!parts.thickness) continue;
    model.warnings.push_back(
        thin_obstacle_warning(label_of("obstacle", k, region.name), parts, model));
  }
  for (std::size_t k = 0; k < all.size(); ++k) join_at_edges(scene, k, all[k], model);
  for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
    const Region& region = scene.bodies[k].region;
    Voxels& voxels = model.body_regions[k];
    const ThinParts parts = thin_parts_of(region, voxels, model);
    voxels = voxels.with(parts.missing_sites);
    // A body that is small in every direction gets another warning.
    if (parts.thickness && *parts.thickness < scene.spacing && !scene.bodies[k].is_dropped)
      model.warnings.push_back(
          thin_obstacle_warning(label_of("body", k, region.name), parts, model));
  }
  for (std::size_t k = 0; k < scene.fluid.size(); ++k) {
    const ThinParts parts = thin_parts_of(scene.fluid[k], model.fluid_regions[k], model);
    if (!parts.missing_sites.empty())
      model.warnings.push_back(thin_fluid_warning(label_of("fluid", k, ""), parts, model));
  }
}

void place_fluid(const Scene& scene, Model& model) {
  const bool by_column = has_shapes(scene);
  std::vector<const Voxels*> taken;
  std::vector<Sites> boxes;
  for (const Voxels& obstacle : model.obstacle_regions) {
    taken.push_back(&obstacle);
    boxes.push_back(obstacle.bounds());
  }
  for (std::size_t k = 0; k < scene.bodies.size(); ++k) {
    if (!scene.bodies[k].is_dropped) taken.push_back(&model.body_regions[k]);
  }
  for (const Voxels& region : model.fluid_regions) {
    if (by_column) {
      add_carved(model.fluid_sites, region, taken);
    } else {
      model.fluid_sites.add(region.bounds(), boxes);
    }
    taken.push_back(&region);
  }
}

// Returns the sites within the walls' outer faces.
Sites place_tank_walls(const Scene& scene, const Lattice& lattice, Model& model) {
  const glm::ivec3 periodic(scene.periodic);
  const glm::ivec3 layers = model.wall_layers() * (1 - periodic);
  std::vector<Sites> holes = {lattice.tank()};
  Sites outside{holes[0].min - layers, holes[0].max + layers};
  if (model.open_top) outside.max.z = holes[0].max.z;
  for (const Outlet& outlet : scene.outlets) holes.push_back(sites_behind(model, outlet.opening));
  SiteSet slabs;
  slabs.add(outside, holes);
  // As solids they reach past a periodic seam, so that rounding leaves no crack there.
  for (const Sites& slab : slabs.boxes()) {
    model.solids.push_back(
        lattice.box_of({slab.min - periodic * glm::ivec3(glm::equal(slab.min, outside.min)),
                        slab.max + periodic * glm::ivec3(glm::equal(slab.max, outside.max))}));
  }
  // An inlet is solid too, but has wall particles of its own.
  for (const Inlet& inlet : scene.inlets) holes.push_back(sites_behind(model, inlet.opening));
  model.wall_sites.add(outside, holes);
  return {outside.min - periodic, outside.max + periodic};
}

void place_obstacles(const Scene& scene, const Lattice& lattice, Model& model) {
  const glm::ivec3 layers = model.wall_layers();
  std::vector<const Voxels*> taken;
  std::vector<Voxels> shells;
  shells.reserve(scene.obstacles.size());
  for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
    const Region& region = scene.obstacles[k];
    const Voxels& voxels = model.obstacle_regions[k];
    const Sites& box = voxels.bounds();
    if (voxels.empty()) {
      throw bad_input(
          "[[obstacle]] number {} of '{}' is too thin to hold a particle at spacing {:g}. Use a "
          "smaller spacing or more particles.{}",
          k + 1, scene.name, scene.spacing, unit_hint(region, scene));
    }
    if (region.motion && region.turns()) {  // place_rigid_bodies() gives it its particles
      model.motions.push_back(*region.motion);
      continue;
    }
    if (is_plain_box(region)) {
      model.solids.push_back(model.obstacles.emplace_back(lattice.box_of(box)));
    } else {
      model.bodies.push_back({k, kFixed, {}});
    }
    if (region.motion) {
      model.bodies.back().mover = static_cast<int>(model.motions.size());
      model.motions.push_back(*region.motion);
      add_carved(model.bodies.back().moving_sites, voxels.shell(layers), {});
    } else if (has_shapes(scene)) {
      add_carved(model.wall_sites, shells.emplace_back(voxels.shell(layers)), taken);
      taken.push_back(&shells.back());
    } else {
      model.wall_sites.add(box, std::vector<Sites>{{box.min + layers, box.max - layers}});
    }
  }
}

// A particle must not meet another through both sides of a period, even with a list's skin.
void require_long_periods(const Scene& scene, const Model& model) {
  for (const int axis : scene.axes()) {
    if (scene.periodic[axis] && model.period[axis] < 4 * model.support()) {
      throw bad_input(
          "A periodic axis of '{}' is {:g} m long, and must be at least 8 smoothing lengths: {:g} "
          "m at "
          "spacing {:g}. Use a smaller spacing or more particles.",
          scene.name, model.period[axis], 4 * model.support(), scene.spacing);
    }
  }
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
          "Use a smaller spacing or more particles.{}",
          k + 1, scene.name, scene.spacing, unit_hint(scene.fluid[k], scene));
    }
  }
  if (model.fluid_sites.count() == 0 && scene.inlets.empty()) {
    std::string hint;
    for (const Region& obstacle : scene.obstacles) {
      if (hint.empty()) hint = unit_hint(obstacle, scene);
    }
    throw bad_input("All the fluid of '{}' lies inside obstacles.{}", scene.name, hint);
  }
}

void require_countable(const Scene& scene, double particles) {
  const double most = scene.processes * kMostParticles;
  if (particles <= most) return;
  throw bad_input(
      "At spacing {:g}, '{}' has at least {:.3g} particles, which will not fit in memory; the "
      "limit is {:.0f}. Use a larger spacing or fewer particles.",
      scene.spacing, scene.name, particles, most);
}

}  // namespace

bool has_shapes(const Scene& scene) {
  return !std::ranges::all_of(scene.fluid, is_plain_box) ||
         !std::ranges::all_of(scene.obstacles, is_plain_box) ||
         !std::ranges::all_of(scene.bodies, &FreeBody::is_dropped);
}

double count_fluid(const Scene& scene) {
  Model model;
  find_regions(scene, Lattice(scene), model);
  place_fluid(scene, model);
  model.smoothing_length = smoothing_length_of(scene);  // for the size of the buffers
  return fluid_capacity(scene, model);
}

void place_particles(const Scene& scene, Model& model) {
  const Lattice lattice(scene);
  find_regions(scene, lattice, model);
  model.period = (model.tank.max - model.tank.min) * glm::dvec3(scene.periodic);
  require_long_periods(scene, model);
  keep_thin_parts(scene, model);
  place_fluid(scene, model);
  require_fluid_in_every_region(scene, model);
  const double fluid = fluid_capacity(scene, model);
  require_countable(scene, fluid);
  Sites outside = place_tank_walls(scene, lattice, model);
  place_obstacles(scene, lattice, model);
  place_rigid_bodies(scene, model);
  place_open_boundaries(scene, model);
  for (const auto* regions : {&model.obstacle_regions, &model.fluid_regions}) {
    for (const Voxels& region : *regions)
      outside.max.z = std::max(outside.max.z, region.bounds().max.z);
  }
  model.bounds = lattice.box_of(outside);

  double walls = model.wall_sites.count();
  for (const Body& body : model.bodies) walls += body.moving_sites.count();
  for (const RigidBody& body : model.rigid_bodies)
    walls += static_cast<double>(body.shape->particles.size());
  require_countable(scene, fluid + walls);
  model.fluid_count = static_cast<std::int64_t>(fluid);
  model.wall_count = static_cast<std::int64_t>(walls);
}

}  // namespace spillway
