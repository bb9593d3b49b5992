// Any set of lattice sites, held column by column as runs along z. A box needs only its bounds.
#pragma once

#include <functional>
#include <glm/vec2.hpp>

#include "sim/scene/lattice.hpp"

namespace spillway {

// From x up to but not including y. A column's runs rise, and do not touch.
using Run = glm::ivec2;
using Runs = std::vector<Run>;

// Takes `holes` out of `runs`.
void subtract(Runs& runs, std::span<const Run> holes);

class Voxels {
 public:
  explicit Voxels(const Sites& box = {}) : bounds_(box), whole_(box.min.z, box.max.z) {}
  // `fill` is given each column of the bounds, with no runs in it. Its runs are cut to the bounds.
  Voxels(const Sites& bounds, const std::function<void(int x, int y, Runs&)>& fill);

  [[nodiscard]] const Sites& bounds() const { return bounds_; }
  [[nodiscard]] bool is_box() const { return starts_.empty(); }
  [[nodiscard]] bool empty() const { return is_box() ? bounds_.empty() : runs_.empty(); }
  [[nodiscard]] std::span<const Run> column(int x, int y) const;
  [[nodiscard]] bool holds(glm::ivec3 site) const;
  [[nodiscard]] double count() const;
  // How many runs the columns before this one have. Not for a box.
  [[nodiscard]] std::size_t first_run_of(int x, int y) const;

  [[nodiscard]] Voxels with(std::vector<glm::ivec3> sites) const;
  // The same sites as boxes: one for each run, joined along y where the columns are alike.
  [[nodiscard]] std::vector<Sites> boxes() const;
  // The sites within `layers` of the surface: water can feel no others.
  [[nodiscard]] Voxels shell(glm::ivec3 layers) const;

 private:
  Sites bounds_;
  Run whole_;
  std::vector<std::size_t> starts_;  // of each column in `runs_`; x runs fastest
  Runs runs_;
};

// Adds the sites of `voxels` that are in none of the `holes`, a run at a time.
void add_carved(SiteSet& set, const Voxels& voxels, std::span<const Voxels* const> holes);

}  // namespace spillway
