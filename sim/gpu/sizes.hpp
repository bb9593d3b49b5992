// How much memory a model needs on the GPU. Calculated before anything is allocated.
#pragma once

#include <cstdint>

#include "device/settings_text.hpp"
#include "sim/gpu/rungs.hpp"
#include "sim/scene/model.hpp"

namespace spillway::gpu {

// Lists reach further than the support by a skin, which the device picks within this range to suit
// the water's speed. As fractions of the support.
constexpr double kThinnestSkin = 0.03;
constexpr double kThickestSkin = 0.10;

struct ListSizes {
  std::int64_t fluid_segments = 0;
  std::int64_t wall_segments = 0;
  std::int64_t fluid_capacity = 0;  // int4s in a segment
  std::int64_t wall_capacity = 0;

  [[nodiscard]] std::int64_t segments() const { return fluid_segments + wall_segments; }
  [[nodiscard]] std::int64_t int4s() const {
    return fluid_segments * fluid_capacity + wall_segments * wall_capacity;
  }
  // Kernels find a list by a 32-bit count of int4s.
  [[nodiscard]] bool addressable() const { return int4s() < (std::int64_t{1} << 32); }
};

ListSizes initial_list_sizes(const Model& model);
bool lists_are_addressable(const Model& model);

// Packed lists: the clusters of the fluid and the walls together.
std::int64_t packed_clusters(const Model& model);
// A packed word has 28 bits for an index, and the last index is the padding particle's.
constexpr std::int64_t kMostForPackedLists = (std::int64_t{1} << (32 - kernels::kOffsetBits)) - 1;

// For a rung that has lists. Packed lists have no segments, and `fluid_capacity` is the number of
// chunks for the fluid and the walls together.
ListSizes initial_list_sizes_for(const Model& model, Rung rung);
std::size_t list_entry_bytes(Rung rung, const ListSizes& sizes);
std::size_t list_span_bytes(const Model& model, Rung rung);

double list_reach(const Model& model);  // with the thickest skin

// The particle arrays, wherever they live.
double particle_bytes(const Model& model);

double device_bytes_for(const Model& model, Rung rung, Memory memory);
// The same, on the last rung that has this search.
double device_bytes_needed(const Model& model, Neighbors neighbors, Memory memory);

}  // namespace spillway::gpu
