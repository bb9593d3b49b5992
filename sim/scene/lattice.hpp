// Boxes of lattice sites. Holding a scene as a few boxes, never site by site, lets any size be
// counted, and refused, at once.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace spillway {

// The sites from `min` up to but not including `max`.
struct Sites {
  glm::ivec3 min{};
  glm::ivec3 max{};

  [[nodiscard]] bool empty() const { return max.x <= min.x || max.y <= min.y || max.z <= min.z; }
  [[nodiscard]] std::int64_t count() const {
    return empty() ? 0 : std::int64_t{max.x - min.x} * (max.y - min.y) * (max.z - min.z);
  }
  [[nodiscard]] bool covers_column(int x, int y) const {
    return x >= min.x && x < max.x && y >= min.y && y < max.y;
  }
};

// Boxes that do not overlap each other.
class SiteSet {
 public:
  // Adds the sites of `box` that are in none of the `holes` and not yet in the set.
  void add(const Sites& box, std::span<const Sites> holes);

  // For a box that is known to overlap none.
  void append(const Sites& box) { boxes_.push_back(box); }

  [[nodiscard]] double count() const;
  [[nodiscard]] const std::vector<Sites>& boxes() const { return boxes_; }

 private:
  std::vector<Sites> boxes_;
};

}  // namespace spillway
