// Where the tank is cut into slabs, one for each rank. All ranks hold the same cuts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/halo.h"
#include "sim/scene/model.hpp"

namespace spillway::ranks {

using kernels::Interval;
using kernels::Zone;

// The axis that was asked for, or else the longest one that is not vertical. Throws Error.
int cut_axis_of(const Model& model, std::optional<int> asked);

// Equal bins along the tank, in which the particles are counted. A site of the lattice lies in the
// middle of a bin.
struct Bins {
  int axis = 0;
  float start = 0;
  float per_metre = 0;
  int count = 0;

  Bins(const Model& model, int cut_axis);
  // The first and the last bin also hold what lies beyond them.
  [[nodiscard]] int of(float coordinate) const;
};

class Cuts {
 public:
  // Gives each slab about the same number of the particles that are counted in `histogram`.
  Cuts(const Model& model, const Bins& bins, std::span<const std::int64_t> histogram, int ranks);

  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] int ranks() const { return static_cast<int>(faces_.size()) - 1; }
  // Every number is in exactly one slab, so the first and the last have no outer end.
  [[nodiscard]] Interval slab(int rank) const;
  [[nodiscard]] int owner_of(float coordinate) const;
  // The slab and what is within `depth` of it, also across a periodic seam.
  [[nodiscard]] Interval around(int rank, double depth) const;
  // The part of the slab that is in the tank.
  [[nodiscard]] Interval in_tank(int rank) const { return {faces_[rank], faces_[rank + 1], 0}; }

 private:
  int axis_;
  float period_;
  std::vector<float> faces_;  // the tank's two ends, and the cuts between them
};

// Whether a number is in both.
bool meet(const Interval& a, const Interval& b);

// The most particles of any rank over their mean, minus one.
double imbalance_of(std::span<const std::int64_t> counts);

// The particles of other ranks that this one needs, if none moves further than `skin` before they
// are chosen again.
Zone halo_zone(const Model& model, const Cuts& cuts, int rank, double skin);

// A model with only the fixed walls in the intervals, and room for `capacity` fluid particles. Its
// window covers the first interval.
Model part_of(const Model& model, int axis, std::span<const Interval> intervals,
              std::int64_t capacity);

}  // namespace spillway::ranks
