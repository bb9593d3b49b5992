#include "sim/gpu/sizes.hpp"

#include <cmath>

#include "device/inspect/occupancy.hpp"
#include "kernels/world.h"
#include "sim/cells.hpp"

namespace spillway::gpu {

double list_reach(const Model& model) { return (1 + kThickestSkin) * model.support(); }

ListSizes initial_list_sizes(const Model& model) {
  const double reach = list_reach(model);
  const double neighbors = model.particles_within(reach);
  // Each further member of a cluster adds the part of its ball that sticks out of the others'.
  const double entries =
      neighbors * (1 + 1.2 * (kernels::kClusterSize - 1) * model.spacing / reach);
  const auto capacity = [&](double share) {
    const double padded = share * entries + 2 * kernels::kClusterLanes;
    return round_up(std::llround(padded * kernels::kListsPerSegment / 4), 8);
  };
  // Space for a little more than the mean; a wall has water on one side only.
  return {kernels::segments_for(static_cast<int>(model.fluid_count)),
          kernels::segments_for(static_cast<int>(model.wall_count)), capacity(1.2), capacity(0.45)};
}

bool lists_are_addressable(const Model& model) { return initial_list_sizes(model).addressable(); }

double particle_bytes(const Model& model) {
  // Fluid has three float4s and an id, twice over for the sort. Walls have three float4s.
  return static_cast<double>(model.fluid_count * 2 * (3 * sizeof(float4) + sizeof(int)) +
                             model.wall_count * 3 * sizeof(float4));
}

double device_bytes_needed(const Model& model, Neighbors neighbors, Memory memory) {
  std::size_t bytes =
      wall_cell_layout(model, list_reach(model)).size() * sizeof(int) * (1 + model.motions.size());
  if (model.walls_have_velocity()) bytes += model.wall_count * sizeof(kernels::Wall);
  if (neighbors == Neighbors::kGrid) {
    bytes += fluid_cell_layout(model, model.support()).size() * sizeof(int);
  } else if (neighbors == Neighbors::kList) {
    const ListSizes lists = initial_list_sizes(model);
    bytes += fluid_cell_layout(model, list_reach(model)).size() * sizeof(int) +
             lists.int4s() * sizeof(int4) +
             lists.segments() * kernels::kListsPerSegment * sizeof(uint2) +
             model.fluid_count * sizeof(float4);
  }
  return static_cast<double>(bytes) + (memory == Memory::kZeroCopy ? 0 : particle_bytes(model));
}

}  // namespace spillway::gpu
