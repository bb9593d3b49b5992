#include "sim/scene/voxels.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <tuple>

namespace spillway {

namespace {

void intersect(Runs& runs, std::span<const Run> others, Runs& spare) {
  spare.clear();
  for (const Run run : runs) {
    for (const Run other : others) {
      const Run both(std::max(run.x, other.x), std::min(run.y, other.y));
      if (both.x < both.y) spare.push_back(both);
    }
  }
  runs.swap(spare);
}

}  // namespace

void subtract(Runs& runs, std::span<const Run> holes) {
  for (const Run hole : holes) {
    for (std::size_t k = 0; k < runs.size(); ++k) {
      const Run run = runs[k];
      if (hole.y <= run.x || hole.x >= run.y) continue;
      runs[k].y = hole.x;
      if (hole.y < run.y)
        runs.insert(runs.begin() + static_cast<std::ptrdiff_t>(++k), {hole.y, run.y});
    }
    std::erase_if(runs, [](Run run) { return run.y <= run.x; });
  }
}

Voxels::Voxels(const Sites& bounds, const std::function<void(int, int, Runs&)>& fill)
    : bounds_(bounds), whole_(), starts_{0} {
  Runs column;
  for (int y = bounds.min.y; y < bounds.max.y; ++y) {
    for (int x = bounds.min.x; x < bounds.max.x; ++x) {
      column.clear();
      fill(x, y, column);
      for (Run run : column) {
        run = {std::max(run.x, bounds.min.z), std::min(run.y, bounds.max.z)};
        if (run.y <= run.x) continue;
        const bool joins = runs_.size() > starts_.back() && runs_.back().y == run.x;
        (joins ? runs_.back() : runs_.emplace_back(run)).y = run.y;
      }
      starts_.push_back(runs_.size());
    }
  }
}

std::span<const Run> Voxels::column(int x, int y) const {
  if (!bounds_.covers_column(x, y) || bounds_.empty()) return {};
  if (is_box()) return {&whole_, 1};
  const std::size_t first = first_run_of(x, y);
  return std::span(runs_).subspan(first, first_run_of(x + 1, y) - first);
}

std::size_t Voxels::first_run_of(int x, int y) const {
  return starts_[static_cast<std::size_t>(y - bounds_.min.y) * (bounds_.max.x - bounds_.min.x) +
                 (x - bounds_.min.x)];
}

double Voxels::count() const {
  const glm::dvec3 size = glm::max(bounds_.max - bounds_.min, 0);
  double sites = is_box() ? size.x * size.y * size.z : 0;
  for (const Run run : runs_) sites += run.y - run.x;
  return sites;
}

Voxels Voxels::with(std::vector<glm::ivec3> sites) const {
  if (sites.empty()) return *this;
  std::ranges::sort(sites, {}, [](glm::ivec3 site) { return std::tuple(site.y, site.x, site.z); });
  sites.erase(std::ranges::unique(sites).begin(), sites.end());
  std::erase_if(sites, [&](glm::ivec3 site) { return holds(site); });
  Sites bounds = empty() ? Sites{sites[0], sites[0]} : bounds_;
  for (const glm::ivec3 site : sites)
    bounds = {glm::min(bounds.min, site), glm::max(bounds.max, site + 1)};
  auto next = sites.begin();
  return {bounds, [&](int x, int y, Runs& runs) {
            std::ranges::copy(column(x, y), std::back_inserter(runs));
            for (; next != sites.end() && next->x == x && next->y == y; ++next)
              runs.emplace_back(next->z, next->z + 1);
            std::ranges::sort(runs, {}, [](Run run) { return run.x; });
          }};
}

bool Voxels::holds(glm::ivec3 site) const {
  return std::ranges::any_of(column(site.x, site.y),
                             [&](Run run) { return site.z >= run.x && site.z < run.y; });
}

std::vector<Sites> Voxels::boxes() const {
  if (is_box()) return {bounds_};
  std::vector<Sites> all;
  const auto [low, high] = bounds_;
  for (int x = low.x; x < high.x; ++x) {
    for (int y = low.y, end = y; y < high.y; y = end) {
      while (end < high.y && std::ranges::equal(column(x, end), column(x, y))) ++end;
      for (const Run run : column(x, y)) all.push_back({{x, y, run.x}, {x + 1, end, run.y}});
    }
  }
  return all;
}

// The core is what is left when the layers are worn off along one axis after another.
Voxels Voxels::shell(glm::ivec3 layers) const {
  Voxels core(bounds_, [&](int x, int y, Runs& runs) {
    for (const Run run : column(x, y)) runs.push_back(run + Run(layers.z, -layers.z));
  });
  Runs spare;
  for (const glm::ivec2 axis : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
    const int reach = axis.x * layers.x + axis.y * layers.y;
    core = Voxels(bounds_, [&](int x, int y, Runs& runs) {
      runs.emplace_back(bounds_.min.z, bounds_.max.z);
      for (int k = -reach; k <= reach && !runs.empty(); ++k)
        intersect(runs, core.column(x + k * axis.x, y + k * axis.y), spare);
    });
  }
  return {bounds_, [&](int x, int y, Runs& runs) {
            const std::span<const Run> own = column(x, y);
            runs.assign(own.begin(), own.end());
            subtract(runs, core.column(x, y));
          }};
}

void add_carved(SiteSet& set, const Voxels& voxels, std::span<const Voxels* const> holes) {
  const Sites& bounds = voxels.bounds();
  Runs runs;
  for (int y = bounds.min.y; y < bounds.max.y; ++y) {
    for (int x = bounds.min.x; x < bounds.max.x; ++x) {
      const std::span<const Run> own = voxels.column(x, y);
      runs.assign(own.begin(), own.end());
      for (const Voxels* hole : holes) subtract(runs, hole->column(x, y));
      for (const Run run : runs) set.append({{x, y, run.x}, {x + 1, y + 1, run.y}});
    }
  }
}

}  // namespace spillway
