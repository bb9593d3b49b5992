#include "sim/measure/compartments.hpp"

#include <algorithm>
#include <numeric>

namespace spillway {

Compartments::Compartments(const Model& model) {
  std::vector<const Voxels*> fixed;
  for (std::size_t k = 0; k < model.obstacle_regions.size(); ++k) {
    const auto body = std::ranges::find(model.bodies, k, &Body::obstacle);
    if (body == model.bodies.end() ? !model.scene.obstacles[k].turns() : body->mover == kFixed)
      fixed.push_back(&model.obstacle_regions[k]);
  }
  if (fixed.empty()) return;

  const Sites room = model.room(2 * kMostSitesAlongAxis);
  open_ = Voxels(room, [&](int x, int y, Runs& runs) {
    runs.emplace_back(0, room.max.z);
    for (const Voxels* obstacle : fixed) subtract(runs, obstacle->column(x, y));
  });
  count_ = open_.first_run_of(0, room.max.y);
  parent_.resize(count_);
  std::iota(parent_.begin(), parent_.end(), 0);

  for (int y = 0; y < room.max.y; ++y) {
    for (int x = 0; x < room.max.x; ++x) {
      if (x + 1 < room.max.x || model.period.x > 0) join_columns({x, y}, {(x + 1) % room.max.x, y});
      if (y + 1 < room.max.y || model.period.y > 0) join_columns({x, y}, {x, (y + 1) % room.max.y});
      if (model.period.z > 0 && open_.holds({x, y, 0}) && open_.holds({x, y, room.max.z - 1}))
        join(open_.first_run_of(x, y), open_.first_run_of(x + 1, y) - 1);
    }
  }
  for (std::size_t run = 0; run < parent_.size(); ++run) parent_[run] = root_of(run);
}

std::optional<std::size_t> Compartments::at(glm::ivec3 site) const {
  const std::span<const Run> runs = open_.column(site.x, site.y);
  for (std::size_t k = 0; k < runs.size(); ++k) {
    if (site.z >= runs[k].x && site.z < runs[k].y)
      return parent_[open_.first_run_of(site.x, site.y) + k];
  }
  return std::nullopt;
}

std::size_t Compartments::root_of(std::size_t run) {
  while (parent_[run] != run) run = parent_[run] = parent_[parent_[run]];
  return run;
}

void Compartments::join(std::size_t run, std::size_t other) {
  run = root_of(run);
  other = root_of(other);
  if (run == other) return;
  parent_[std::max(run, other)] = std::min(run, other);
  --count_;
}

void Compartments::join_columns(glm::ivec2 column, glm::ivec2 other) {
  const std::span<const Run> ours = open_.column(column.x, column.y);
  const std::span<const Run> theirs = open_.column(other.x, other.y);
  for (std::size_t i = 0, j = 0; i < ours.size() && j < theirs.size();) {
    if (std::max(ours[i].x, theirs[j].x) < std::min(ours[i].y, theirs[j].y))
      join(open_.first_run_of(column.x, column.y) + i, open_.first_run_of(other.x, other.y) + j);
    ++(ours[i].y < theirs[j].y ? i : j);
  }
}

}  // namespace spillway
