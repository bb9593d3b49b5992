// Conversions to and from the plain types of pair_loops.hpp.
#pragma once

#include "sim/cells.hpp"
#include "sim/cpu/pair_loops.hpp"

namespace spillway::cpu {

inline Float3 plain(glm::vec3 v) { return {v.x, v.y, v.z}; }

inline glm::vec3 vector(Float3 v) { return {v.x, v.y, v.z}; }

inline Grid grid_of(const CellLayout& layout, const int* start) {
  return {plain(layout.origin), layout.width,   layout.side, layout.count.x,
          layout.count.y,       layout.count.z, start};
}

}  // namespace spillway::cpu
