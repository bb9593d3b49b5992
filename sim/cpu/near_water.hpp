// Which places have water nearby. Most wall particles have none, and one look-up here is far faster
// than a search through 25 empty rows of cells.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/cells.hpp"
#include "sim/state.hpp"

namespace spillway::cpu {

class NearWater {
 public:
  NearWater(const Model& model, double reach);

  void mark(std::span<const Particle> particles);
  // False only if no particle that was marked is within the reach.
  [[nodiscard]] bool holds(glm::vec3 point) const {
    return is_periodic_ || cells_[layout_.index_of(point)] != Water::kNone;
  }

 private:
  enum class Water : std::uint8_t { kNone, kBeside, kInside };

  bool is_periodic_;
  CellLayout layout_;  // of cubes that are at least as wide as the reach
  std::vector<Water> cells_;
};

}  // namespace spillway::cpu
