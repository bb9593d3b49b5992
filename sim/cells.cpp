#include "sim/cells.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "sim/scene/particles.hpp"

namespace spillway {
namespace {

struct Wish {
  Box covered;
  double cells_per_reach;  // along x
  double most_cells;
};

CellLayout make_layout(const Model& model, double reach, const Wish& wish) {
  // The margin covers the rounding of a float32 position's cell.
  const double side = 0.5 * reach * 1.001;
  const glm::dvec3 extent = wish.covered.max - wish.covered.min;
  const double rows_y = model.dimension == 3 ? std::ceil(extent.y / side) : 1;
  const double rows_z = std::ceil(extent.z / side);

  const double most_cells = std::clamp(wish.most_cells, 16384.0, 2e9);
  const double affordable = std::max(1.0, std::floor(most_cells / (rows_y * rows_z)));
  // Wide cells would let a search and its periodic image meet the same particle.
  const double fewest = model.period.x > 0 ? std::ceil(extent.x / side) : 1;
  const double columns =
      std::max(std::min(std::ceil(extent.x / reach * wish.cells_per_reach), affordable), fewest);
  return {glm::vec3(wish.covered.min), static_cast<float>(extent.x / columns),
          static_cast<float>(side), glm::ivec3(columns, rows_y, rows_z)};
}

CellLayout body_cell_layout(const BodyShape& shape, float side) {
  const glm::dvec3 size(side / 2, side, side);
  return {shape.bounds.min, side / 2, side,
          glm::floor((shape.bounds.max - shape.bounds.min) / size) + 1.0};
}

void add_inlet_layer(const PlacedInlet& inlet, const CellTable& table, IndexRange particles,
                     std::vector<int>& layers) {
  const std::size_t first = layers.size();
  layers.resize(first + inlet.layer_size);
  for (int place = 0; place < particles.size(); ++place) {
    if (table.order[place] < inlet.layer_size)
      layers[first + table.order[place]] = static_cast<int>(particles.begin) + place;
  }
}

}  // namespace

glm::ivec3 CellLayout::cell_of(glm::vec3 position) const {
  const glm::vec3 cells = (position - origin) / glm::vec3(width, side, side);
  return glm::clamp(cells, glm::vec3(0), glm::vec3(count - 1));
}

int CellLayout::index_of(glm::vec3 position) const {
  const glm::ivec3 cell = cell_of(position);
  return (cell.z * count.y + cell.y) * count.x + cell.x;
}

CellLayout fluid_cell_layout(const Model& model, double reach) {
  // Spray may fly higher still; it is then found correctly, but more slowly.
  Box covered = model.window.value_or(model.bounds);
  if (model.open_top && covered.max.z == model.bounds.max.z)
    covered.max.z += 0.75 * (model.bounds.max.z - model.bounds.min.z);
  return make_layout(model, reach, {covered, 8, 7 * static_cast<double>(model.fluid_count)});
}

CellLayout wall_cell_layout(const Model& model, double reach) {
  // Every rank has all particles of a mover, wherever it starts.
  const Box covered = model.motions.empty() ? model.window.value_or(model.bounds) : model.bounds;
  return make_layout(model, reach, {covered, 4, 3 * static_cast<double>(model.wall_count)});
}

void sort_by_cell(const CellLayout& layout, std::span<const int> keys, CellTable& table) {
  table.start.assign(layout.size() + 1, 0);
  for (const int key : keys) {
    if (key >= 0) ++table.start[key];
  }
  std::partial_sum(table.start.begin(), table.start.end(), table.start.begin());
  table.order.resize(table.start.back());
  for (int i = static_cast<int>(keys.size()) - 1; i >= 0; --i) {
    if (keys[i] >= 0) table.order[--table.start[keys[i]]] = i;
  }
}

SortedWalls sorted_walls(const Model& model, double reach) {
  const CellLayout layout = wall_cell_layout(model, reach);
  const std::vector<glm::vec3> positions = wall_positions(model);
  const std::vector<WallParticle> details =
      model.walls_have_velocity() ? wall_particles(model) : std::vector<WallParticle>();
  SortedWalls walls{layout, {}, {}, {}};
  walls.positions.reserve(positions.size());
  CellTable table;
  // Adds a table for the walls from `first_wall` on, and returns the indices that they get.
  const auto add_table = [&](const CellLayout& cells, std::size_t first_wall,
                             std::span<const int> keys) {
    sort_by_cell(cells, keys, table);
    const auto first = static_cast<int>(model.fluid_count + walls.positions.size());
    for (const int start : table.start) walls.start.push_back(first + start);
    for (const int w : table.order) {
      walls.positions.push_back(positions[first_wall + w]);
      if (!details.empty()) walls.details.push_back(details[first_wall + w]);
    }
    return IndexRange{first, first + std::ssize(table.order)};
  };

  std::vector<int> keys(positions.size());
  for (int mover = kFixed; mover < std::ssize(model.motions); ++mover) {
    for (std::size_t w = 0; w < keys.size(); ++w) {
      const bool belongs =
          details.empty() || (details[w].mover == mover && details[w].rigid_body < 0);
      keys[w] = belongs ? layout.index_of(positions[w]) : -1;
    }
    add_table(layout, 0, keys);
  }
  for (const RigidBody& body : model.rigid_bodies) {
    const CellLayout cells = body_cell_layout(*body.shape, layout.side);
    keys.resize(body.shape->particles.size());
    std::ranges::transform(body.shape->particles, keys.begin(),
                           [&](glm::vec3 particle) { return cells.index_of(particle); });
    const std::size_t first_start = walls.start.size();
    const IndexRange range = add_table(cells, walls.positions.size(), keys);
    walls.bodies.push_back({cells, first_start, range});
    if (body.drive == Drive::kInlet)
      add_inlet_layer(model.inlets[body.source], table, range, walls.inlet_layers);
  }
  return walls;
}

}  // namespace spillway
