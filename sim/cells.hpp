// The host's side of the cell grid that kernels/cells.cuh describes: its shape, and a sort into it.
// The CPU solver sorts its fluid here, and both fast solvers their walls.
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "sim/scene/walls.hpp"

namespace spillway {

struct CellLayout {
  glm::vec3 origin{};
  float width = 0;  // along x
  float side = 0;   // along y and z: just over half the reach
  glm::ivec3 count{};

  [[nodiscard]] std::int64_t size() const { return std::int64_t{count.x} * count.y * count.z; }
  // Points outside the grid belong to the nearest cell.
  [[nodiscard]] glm::ivec3 cell_of(glm::vec3 position) const;
  [[nodiscard]] int index_of(glm::vec3 position) const;
};

// Both layouts have rows of the same size. Cells grow wider where thin ones would take too much
// memory, as in a large tank with little water.
CellLayout fluid_cell_layout(const Model& model, double reach);
CellLayout wall_cell_layout(const Model& model, double reach);

struct CellTable {
  std::vector<int> start;  // cell c holds order[start[c]] to order[start[c + 1] - 1]
  std::vector<int> order;  // indices of the points; rising within a cell
};

// `keys` holds each point's cell. Points with a negative key are left out.
void sort_by_cell(const CellLayout& layout, std::span<const int> keys, CellTable& table);

// Calls visit(begin, end) for the places in `table.order` of each row of cells near a point.
template <class Visit>
void for_cell_rows(const CellLayout& layout, const CellTable& table, glm::vec3 centre, float reach,
                   Visit visit) {
  const glm::ivec3 low = layout.cell_of(centre - reach);
  const glm::ivec3 high = layout.cell_of(centre + reach);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      const int row = (z * layout.count.y + y) * layout.count.x;
      visit(table.start[row + low.x], table.start[row + high.x + 1]);
    }
  }
}

// Calls visit(image) for the point, and for its nearest image across each periodic seam.
template <class Visit>
void for_periodic_images(const Model& model, glm::vec3 point, Visit visit) {
  for (int k = 0; k < 8; ++k) {
    const glm::dvec3 image(glm::ivec3(k % 2, k / 2 % 2, k / 4));
    if (image * glm::sign(model.period) != image) continue;
    visit(point - glm::vec3(image * model.period) * (2.0F * glm::step(0.0F, point) - 1.0F));
  }
}

// The particles of a rigid body are sorted once, in the body's own frame.
struct BodyTable {
  CellLayout layout;
  std::size_t first_start = 0;  // where its table begins in SortedWalls::start
  IndexRange particles;         // as indices into the arrays of all particles
};

struct SortedWalls {
  CellLayout layout;
  // A table of layout.size() + 1 for the fixed walls, and then one for each mover, where it starts.
  // They count from fluid_count, since walls are stored behind the fluid.
  std::vector<int> start;
  std::vector<glm::vec3> positions;
  std::vector<WallParticle> details;  // only if the model's walls have a velocity
  std::vector<BodyTable> bodies = {};
  // The index of each particle in the first layer of an inlet, in the model's order.
  std::vector<int> inlet_layers = {};
};

SortedWalls sorted_walls(const Model& model, double reach);

}  // namespace spillway
