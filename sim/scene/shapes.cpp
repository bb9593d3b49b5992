// A vertical line is sent through each column of sites, and finds where it enters and leaves.
#include "sim/scene/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

#include "sim/scene/mesh_solid.hpp"

namespace spillway {
namespace {

using Stretch = glm::dvec2;  // of z; empty unless x < y

constexpr double kEndless = 1e30;

// Sites are sampled a clearance off their centres. That decides exact ties the same way wherever
// the scene sits, and keeps the lines off a mesh's edges and diagonals.
constexpr glm::dvec3 kSample = {0.5 + 1.1e-5, 0.5 + 1.7e-5, 0.5 + 2.3e-5};

// Where |from + z * along| is less than the radius.
Stretch within(glm::dvec3 from, glm::dvec3 along, double radius) {
  const double a = glm::dot(along, along);
  const double b = glm::dot(from, along);
  const double c = glm::dot(from, from) - radius * radius;
  if (a < 1e-18) return c < 0 ? Stretch(-kEndless, kEndless) : Stretch();
  const double root = std::sqrt(std::max(b * b - a * c, 0.0));
  return Stretch(-b - root, -b + root) / a;
}

// `foot` is where the line crosses the height of the region's origin, measured from that origin.
Stretch through_round_shape(const Region& region, glm::dvec3 foot) {
  const glm::dvec3 up(0, 0, 1);
  if (region.shape == Shape::kSphere) return within(foot, up, region.radius);

  const double length = glm::length(region.axis);
  const glm::dvec3 axis = region.axis / length;
  const double along = glm::dot(foot, axis);
  const Stretch tube = within(foot - along * axis, up - axis.z * axis, region.radius);
  if (std::abs(axis.z) < 1e-12) return along > 0 && along < length ? tube : Stretch();
  const Stretch ends = Stretch(-along, length - along) / axis.z;
  return {std::max(tube.x, std::min(ends.x, ends.y)), std::min(tube.y, std::max(ends.x, ends.y))};
}

// Exactly opposite for the two triangles that share an edge, so a line meets one of them only.
double side_of(glm::dvec2 a, glm::dvec2 b, glm::dvec2 p) {
  const bool swapped = a.x > b.x || (a.x == b.x && a.y > b.y);
  if (swapped) std::swap(a, b);
  const double area = (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
  const double nonzero = area == 0 ? std::numeric_limits<double>::min() : area;
  return swapped ? -nonzero : nonzero;
}

class Sampler {
 public:
  Sampler(const Region& region, int dimension, glm::dvec3 corner, glm::dvec3 pitch)
      : first_(corner - region.origin + kSample * pitch), pitch_(pitch) {
    if (dimension == 2) first_.y = region.shape == Shape::kMesh ? (kSample.y - 0.5) * pitch.x : 0;
  }

  [[nodiscard]] glm::dvec3 foot(int x, int y) const {
    return {first_.x + x * pitch_.x, first_.y + y * pitch_.y, 0};
  }

  [[nodiscard]] glm::dvec3 point(glm::ivec3 site) const {
    return first_ + glm::dvec3(site) * pitch_;
  }

  // The first site past a point, on each axis.
  [[nodiscard]] glm::ivec3 site_past(glm::dvec3 point) const {
    return glm::clamp(glm::ceil((point - first_) / pitch_), -1e9, 1e9);
  }

  [[nodiscard]] Run run(Stretch z) const {
    return {site_past({0, 0, z.x}).z, site_past({0, 0, z.y}).z};
  }

 private:
  glm::dvec3 first_;
  glm::dvec3 pitch_;
};

struct Crossing {
  int y;
  int x;
  int z;       // the first site above the crossing
  int change;  // of the winding number, going up

  auto operator<=>(const Crossing&) const = default;
};

// In the order of the columns, and upward in each.
std::vector<Crossing> crossings_of(const std::vector<Triangle>& mesh, const Sampler& sampler,
                                   const Sites& bounds) {
  std::vector<Crossing> crossings;
  for (const auto& [a, b, c] : mesh) {
    const glm::ivec3 low = glm::max(sampler.site_past(glm::min(a, glm::min(b, c))) - 1, bounds.min);
    const glm::ivec3 high =
        glm::min(sampler.site_past(glm::max(a, glm::max(b, c))) + 1, bounds.max);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const glm::dvec2 p = sampler.foot(x, y);
        const glm::dvec3 weights(side_of(b, c, p), side_of(c, a, p), side_of(a, b, p));
        if ((weights.x > 0) != (weights.y > 0) || (weights.y > 0) != (weights.z > 0)) continue;
        const double z = glm::dot(weights, {a.z, b.z, c.z}) / (weights.x + weights.y + weights.z);
        crossings.push_back({y, x, sampler.site_past({0, 0, z}).z, weights.x > 0 ? -1 : 1});
      }
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

// For a closed surface, the winding number is the sum of the crossings below a site. A line that
// goes through a hole misses a crossing, so there the two differ by a whole number. The sites where
// that difference changes are found by bisection, and become crossings too.
void add_crossings_of_holes(const TriangleTree& surface, const Sampler& sampler, glm::ivec2 foot,
                            Run sites, std::vector<Crossing>& column) {
  constexpr int kSamples = 8;
  const std::vector<Crossing> counted = column;
  const auto difference_at = [&](int z) {
    auto winding = static_cast<int>(std::lround(surface.winding_number(sampler.point({foot, z}))));
    for (const Crossing& crossing : counted) winding -= crossing.z <= z ? crossing.change : 0;
    return winding;
  };
  int difference = difference_at(sites.x);
  column.push_back({foot.y, foot.x, sites.x, difference});
  const int stride = 1 + (sites.y - sites.x) / kSamples;
  for (int low = sites.x; low < sites.y - 1;) {
    int high = std::min(low + stride, sites.y - 1);
    if (difference_at(high) != difference) {
      while (high - low > 1) {
        const int middle = (low + high) / 2;
        (difference_at(middle) == difference ? low : high) = middle;
      }
      column.push_back({foot.y, foot.x, high, difference_at(high) - difference});
      difference += column.back().change;
    }
    low = high;
  }
  std::ranges::sort(column);
}

}  // namespace

Voxels sites_in_shape(const Region& region, int dimension, glm::dvec3 corner, glm::dvec3 pitch,
                      const Sites& bounds) {
  const Sampler sampler(region, dimension, corner, pitch);
  if (region.shape != Shape::kMesh) {
    return {bounds, [&](int x, int y, Runs& runs) {
              runs.push_back(sampler.run(through_round_shape(region, sampler.foot(x, y))));
            }};
  }
  const std::shared_ptr<const MeshSolid> solid = solid_of(region);
  const std::vector<Crossing> crossings = crossings_of(
      region.has_old_sites ? *region.mesh : solid->surface.triangles(), sampler, bounds);
  auto next = crossings.begin();
  std::vector<Crossing> column;
  return {bounds, [&](int x, int y, Runs& runs) {
            for (column.clear(); next != crossings.end() && next->x == x && next->y == y; ++next)
              column.push_back(*next);
            if (solid->openness && !region.has_old_sites) {
              add_crossings_of_holes(solid->surface, sampler, {x, y}, {bounds.min.z, bounds.max.z},
                                     column);
            }
            int winding = 0;
            for (std::size_t k = 0; k < column.size(); ++k) {
              winding += column[k].change;
              if (region.has_old_sites ? k % 2 == 0 : winding > 0)
                runs.emplace_back(column[k].z,
                                  k + 1 < column.size() ? column[k + 1].z : bounds.max.z);
            }
          }};
}

}  // namespace spillway
