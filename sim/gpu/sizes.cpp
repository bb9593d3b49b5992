#include "sim/gpu/sizes.hpp"

#include <cmath>

#include "device/inspect/occupancy.hpp"
#include "kernels/world.h"
#include "sim/cells.hpp"
#include "sim/gpu/search_store.hpp"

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

std::int64_t packed_clusters(const Model& model) {
  return kernels::packed_clusters_for(static_cast<int>(model.fluid_count)) +
         kernels::packed_clusters_for(static_cast<int>(model.wall_count));
}

ListSizes initial_list_sizes_for(const Model& model, Rung rung) {
  if (rung != Rung::kPacked) return initial_list_sizes(model);
  const double reach = list_reach(model);
  const double entries = model.particles_within(reach) *
                         (1 + 0.7 * (kernels::kPackedClusterSize - 1) * model.spacing / reach);
  // On average, each row ends with half a word unused, and each list with half a chunk.
  const double rows = model.dimension == 3 ? 25 : 5;
  const double chunks = (entries + rows / 2) / (2 * kernels::kWordsPerChunk) + 0.5;
  // A wall has water on one side only, and most walls have none.
  const double particles =
      static_cast<double>(model.fluid_count) + 0.1 * static_cast<double>(model.wall_count);
  return {.fluid_capacity = std::llround(chunks * (particles / kernels::kPackedClusterSize + 1))};
}

std::size_t list_entry_bytes(Rung rung, const ListSizes& sizes) {
  return rung == Rung::kPacked ? sizes.fluid_capacity * kernels::kWordsPerChunk * sizeof(unsigned)
                               : sizes.int4s() * sizeof(int4);
}

std::size_t list_span_bytes(const Model& model, Rung rung) {
  const std::int64_t lists = rung == Rung::kPacked
                                 ? packed_clusters(model)
                                 : initial_list_sizes(model).segments() * kernels::kListsPerSegment;
  return lists * sizeof(uint2);
}

double particle_bytes(const Model& model) {
  // Fluid has three float4s and an id, twice over for the sort. Walls have three float4s.
  return static_cast<double>(model.fluid_count * 2 * (3 * sizeof(float4) + sizeof(int)) +
                             model.wall_count * 3 * sizeof(float4));
}

double device_bytes_needed(const Model& model, Neighbors neighbors, Memory memory) {
  Rung rung = Rung::kAllPairs;
  for (const RungRow& row : kRungs) rung = row.neighbors == neighbors ? row.rung : rung;
  return device_bytes_for(model, rung, memory);
}

double device_bytes_for(const Model& model, Rung rung, Memory memory) {
  std::size_t bytes =
      wall_cell_layout(model, list_reach(model)).size() * sizeof(int) * (1 + model.motions.size());
  if (model.walls_have_velocity()) bytes += model.wall_count * sizeof(kernels::Wall);
  if (!model.inlets.empty()) bytes += model.fluid_count * sizeof(int);
  if (sorts(rung)) bytes += fluid_cell_layout(model, reach_of(model, rung)).size() * sizeof(int);
  if (row_of(rung).has_lists()) {
    bytes += list_entry_bytes(rung, initial_list_sizes_for(model, rung)) +
             list_span_bytes(model, rung) + model.fluid_count * sizeof(float4);
  }
  return static_cast<double>(bytes) + (memory == Memory::kZeroCopy ? 0 : particle_bytes(model));
}

}  // namespace spillway::gpu
