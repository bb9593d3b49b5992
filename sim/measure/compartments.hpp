// The parts of a tank that fixed obstacles seal off from each other. A particle that is found in
// another part than it started in has gone through a wall.
#pragma once

#include "sim/scene/model.hpp"

namespace spillway {

class Compartments {
 public:
  explicit Compartments(const Model& model);

  [[nodiscard]] bool are_several() const { return count_ > 1; }
  // Unset for a site in an obstacle, or outside the tank.
  [[nodiscard]] std::optional<std::size_t> at(glm::ivec3 site) const;

 private:
  [[nodiscard]] std::size_t root_of(std::size_t run);
  void join(std::size_t run, std::size_t other);
  void join_columns(glm::ivec2 column, glm::ivec2 other);

  Voxels open_;
  std::vector<std::size_t> parent_;  // a union-find forest over the runs of `open_`
  std::size_t count_ = 0;
};

}  // namespace spillway
