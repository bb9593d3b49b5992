#include "sim/scene/distance_field.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

namespace spillway {
namespace {

constexpr int kExactSites = 3;

glm::ivec3 node_of(std::size_t index, glm::ivec3 count) {
  return {index % count.x, index / count.x % count.y, index / count.x / count.y};
}

// Takes 0 at the marked nodes and a large number elsewhere. Gives the squared distance to the
// nearest marked node, which is a sum over the axes and so can be found one axis at a time.
std::vector<int> squared_distances(std::vector<int> values, glm::ivec3 count) {
  const glm::ivec3 stride(1, count.x, count.x * count.y);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<int> before = values;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const int place = node_of(index, count)[axis];
      const int last = std::min(kExactSites, count[axis] - 1 - place);
      for (int k = std::max(-kExactSites, -place); k <= last; ++k)
        values[index] = std::min(values[index], before[index + 1L * k * stride[axis]] + k * k);
    }
  }
  return values;
}

}  // namespace

Clearance interpolated_clearance(glm::dvec3 place, glm::dvec3 pitch, int dimension,
                                 const std::function<double(glm::ivec3)>& distance_at) {
  if (dimension == 2) place.y = 0;
  const glm::ivec3 low = glm::floor(place);
  const glm::dvec3 share = place - glm::dvec3(low);
  double distance = 0;
  glm::dvec3 gradient{};
  for (int k = 0; k < (dimension == 3 ? 8 : 4); ++k) {
    const glm::ivec3 step(k % 2, k / 4, k / 2 % 2);
    const glm::dvec3 w = glm::mix(1.0 - share, share, glm::dvec3(step));
    const double value = distance_at(low + step);
    distance += w.x * w.y * w.z * value;
    gradient += glm::dvec3(2 * step - 1) * glm::dvec3(w.y * w.z, w.x * w.z, w.x * w.y) * value;
  }
  gradient /= pitch;
  if (dimension == 2) gradient.y = 0;
  const double slope = glm::length(gradient);
  return {distance, slope > 1e-3 ? gradient / slope : glm::dvec3()};
}

Clearance DistanceField::at(glm::dvec3 point) const {
  const int dimension = count.y == 1 ? 2 : 3;
  const glm::dvec3 place = (point - corner) / pitch;
  for (int axis = 0; axis < 3; axis += 4 - dimension) {
    if (!(place[axis] >= 0 && place[axis] < count[axis] - 1)) return {};
  }
  return interpolated_clearance(place, pitch, dimension, [&](glm::ivec3 node) {
    return values[(1L * node.z * count.y + node.y) * count.x + node.x];
  });
}

DistanceField sampled_distances(glm::dvec3 half_size, double spacing, int dimension,
                                const std::function<double(glm::dvec3)>& distance_at) {
  glm::dvec3 reach = glm::ceil(half_size / spacing) + 2.0;
  if (dimension == 2) reach.y = 0;
  DistanceField field{-spacing * reach, glm::dvec3(spacing), 2.0 * reach + 1.0, {}};
  field.values.resize(1L * field.count.x * field.count.y * field.count.z);
  for (std::size_t k = 0; k < field.values.size(); ++k) {
    const glm::dvec3 node = field.corner + spacing * glm::dvec3(node_of(k, field.count));
    field.values[k] = static_cast<float>(distance_at(node));
  }
  return field;
}

DistanceField distances_to_sites(const Sites& bounds, glm::dvec3 zero, glm::dvec3 pitch,
                                 int dimension, const std::function<bool(glm::ivec3)>& is_solid) {
  const glm::ivec3 margin(2, dimension == 3 ? 2 : 0, 2);
  const glm::ivec3 first = bounds.min - margin;
  DistanceField field{zero + glm::dvec3(first) * pitch, pitch, bounds.max + margin - first, {}};
  field.values.resize(1L * field.count.x * field.count.y * field.count.z);
  constexpr int kFar = (kExactSites + 1) * (kExactSites + 1);
  std::vector<int> to_solid(field.values.size(), kFar);
  std::vector<int> to_open = to_solid;
  for (std::size_t k = 0; k < to_solid.size(); ++k)
    (is_solid(first + node_of(k, field.count)) ? to_solid : to_open)[k] = 0;
  to_solid = squared_distances(std::move(to_solid), field.count);
  to_open = squared_distances(std::move(to_open), field.count);
  // The surface lies halfway between a solid site and an open one.
  for (std::size_t k = 0; k < to_solid.size(); ++k) {
    const double sites =
        to_solid[k] > 0 ? std::sqrt(to_solid[k]) - 0.5 : 0.5 - std::sqrt(to_open[k]);
    field.values[k] = static_cast<float>(sites * pitch.x);
  }
  return field;
}

}  // namespace spillway
