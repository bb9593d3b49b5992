#include "sim/ranks/cuts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/failure.hpp"

namespace spillway::ranks {
namespace {

constexpr float kEndless = std::numeric_limits<float>::infinity();
constexpr int kBinsPerSite = 3;

// The layers of sites along the axis that lie in the intervals, as runs that do not overlap.
Runs layers_in(const Model& model, int axis, std::span<const Interval> intervals) {
  const auto layer_at = [&](double coordinate) {
    return static_cast<int>(
        std::clamp(std::round((coordinate - model.tank.min[axis]) / model.pitch[axis]), -1e9, 1e9));
  };
  Runs runs;
  for (const Interval& interval : intervals) {
    for (const double shift : {-interval.period, 0.0F, interval.period})
      runs.emplace_back(layer_at(interval.low + shift), layer_at(interval.high + shift));
  }
  std::ranges::sort(runs, {}, [](Run run) { return run.x; });
  for (std::size_t k = 1; k < runs.size(); ++k) runs[k] = glm::max(runs[k], runs[k - 1].y);
  return runs;
}

// Cells do not wrap. So near a periodic seam, they cover the whole axis.
Box window_of(const Model& model, int axis, const Interval& interval) {
  Box window = model.bounds;
  const double clearance = 1.5 * model.support();
  if (interval.period > 0 && (interval.low - clearance < model.tank.min[axis] ||
                              interval.high + clearance > model.tank.max[axis]))
    return window;
  window.min[axis] = std::max<double>(window.min[axis], interval.low);
  window.max[axis] = std::min<double>(window.max[axis], interval.high);
  return window;
}

}  // namespace

// A gauge adds up a vertical column of water, which must therefore lie in one slab.
int cut_axis_of(const Model& model, std::optional<int> asked) {
  std::vector<int> axes = model.scene.axes();
  std::erase(axes, model.vertical().axis);
  const glm::dvec3 size = model.tank.max - model.tank.min;
  if (!asked) return std::ranges::max(axes, {}, [&](int axis) { return size[axis]; });
  if (std::ranges::count(axes, *asked) > 0) return *asked;
  throw bad_input("'{}' cannot be cut along that axis, which is {}.", model.name,
                  *asked == model.vertical().axis ? "the vertical one" : "not in a 2D scene");
}

Bins::Bins(const Model& model, int cut_axis)
    : axis(cut_axis),
      start(static_cast<float>(model.tank.min[axis])),
      per_metre(static_cast<float>(kBinsPerSite / model.pitch[axis])),
      count(kBinsPerSite * model.room().max[axis]) {}

int Bins::of(float coordinate) const {
  return static_cast<int>(
      std::clamp((coordinate - start) * per_metre, 0.0F, static_cast<float>(count - 1)));
}

Cuts::Cuts(const Model& model, const Bins& bins, std::span<const std::int64_t> histogram, int ranks)
    : axis_(bins.axis), period_(static_cast<float>(model.period[axis_])), faces_{bins.start} {
  std::vector<std::int64_t> before(histogram.size() + 1);  // each edge of a bin
  std::partial_sum(histogram.begin(), histogram.end(), before.begin() + 1);
  if (before.back() == 0) std::iota(before.begin(), before.end(), 0);  // a dry tank: equal widths

  // An outlet's buffer looks at water in the tank, so a cut keeps one site away from both ends.
  const int margin = std::min(kBinsPerSite, bins.count / 2);
  for (int rank = 1; rank < ranks; ++rank) {
    const std::int64_t wanted = before.back() * rank / ranks;
    auto edge = std::ranges::lower_bound(before, wanted);
    if (edge != before.begin() && wanted - edge[-1] < *edge - wanted) --edge;
    const int bin =
        std::clamp(static_cast<int>(edge - before.begin()), margin, bins.count - margin);
    faces_.push_back(bins.start + static_cast<float>(bin) / bins.per_metre);
  }
  faces_.push_back(static_cast<float>(model.tank.max[axis_]));
}

Interval Cuts::slab(int rank) const {
  return {rank == 0 ? -kEndless : faces_[rank], rank + 1 == ranks() ? kEndless : faces_[rank + 1],
          0};
}

int Cuts::owner_of(float coordinate) const {
  const auto first_cut = faces_.begin() + 1;
  return static_cast<int>(std::upper_bound(first_cut, faces_.end() - 1, coordinate) - first_cut);
}

Interval Cuts::around(int rank, double depth) const {
  const Interval own = period_ > 0 ? in_tank(rank) : slab(rank);
  return {static_cast<float>(own.low - depth), static_cast<float>(own.high + depth), period_};
}

bool meet(const Interval& a, const Interval& b) {
  return std::ranges::any_of(std::array{-a.period, 0.0F, a.period}, [&](float shift) {
    return a.low + shift <= b.high && b.low <= a.high + shift;
  });
}

double imbalance_of(std::span<const std::int64_t> counts) {
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  return total > 0 ? static_cast<double>(std::ranges::max(counts) * std::ssize(counts)) / total - 1
                   : 0;
}

// A particle's sums need its neighbours, within one support. Some of those are wall particles,
// whose pressure needs the water within another support. Both particles of a pair may move.
Zone halo_zone(const Model& model, const Cuts& cuts, int rank, double skin) {
  const double support = 1.001 * model.support();
  const Interval deep = cuts.around(rank, 2 * (support + skin));
  // The test for a solid knows only fixed boxes, and not their periodic images.
  const bool has_only_boxes = model.bodies.empty() && model.rigid_bodies.empty() &&
                              model.outlets.empty() &&
                              (!model.is_periodic() || model.obstacles.empty());
  return {cuts.axis(), has_only_boxes ? cuts.around(rank, support + 2 * skin) : deep, deep,
          static_cast<float>(support + skin)};
}

Model part_of(const Model& model, int axis, std::span<const Interval> intervals,
              std::int64_t capacity) {
  Model part = model;
  part.wall_sites = {};
  for (const Run layers : layers_in(model, axis, intervals)) {
    for (Sites box : model.wall_sites.boxes()) {
      box.min[axis] = std::max(box.min[axis], layers.x);
      box.max[axis] = std::min(box.max[axis], layers.y);
      if (!box.empty()) part.wall_sites.append(box);
    }
  }
  part.wall_count += part.fixed_wall_count() - model.fixed_wall_count();
  part.fluid_count = capacity;
  part.window = window_of(model, axis, intervals.front());
  if (static_cast<double>(part.total_count()) > kMostParticles) {
    throw bad_input("One rank would have {} particles, and the limit is {:.0f}. Use more ranks.",
                    part.total_count(), kMostParticles);
  }
  return part;
}

}  // namespace spillway::ranks
