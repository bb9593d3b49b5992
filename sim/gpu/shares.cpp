#include "sim/gpu/shares.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <ranges>

#include "device/inspect/occupancy.hpp"
#include "kernels/world.h"
#include "sim/gpu/search_store.hpp"
#include "sim/gpu/sizes.hpp"
#include "sim/scene/particles.hpp"

namespace spillway::gpu {
namespace {

constexpr std::int64_t kMostShown = 4000;

// The particles that are still there, from the first place in memory to the last.
std::vector<int> memory_order(const Model& model, Rung rung, const State& state) {
  const std::vector<Particle>& all = state.particles;
  const std::optional<CellLayout> layout = cells_of(model, rung);
  std::vector<int> keys(all.size());
  if (!layout) {
    std::iota(keys.begin(), keys.end(), 0);
    return keys;
  }
  std::ranges::transform(all, keys.begin(), [&](const Particle& particle) {
    return particle.removed ? -1 : layout->index_of(particle.position);
  });
  CellTable table;
  sort_by_cell(*layout, keys, table);
  for (std::size_t cell = 0; cell + 1 < table.start.size(); ++cell) {
    std::ranges::sort(table.order.begin() + table.start[cell],
                      table.order.begin() + table.start[cell + 1], {},
                      [&](int id) { return std::pair(all[id].position.x, id); });
  }
  return std::move(table.order);
}

// Whether the rows that kernels/cells.cuh reads around `centre` hold `other`.
bool is_in_rows(const CellLayout& layout, glm::vec3 centre, glm::vec3 other, float reach) {
  const glm::ivec3 cell = layout.cell_of(other);
  const glm::ivec3 rows_away = glm::abs(cell - layout.cell_of(centre));
  if (rows_away.y > 2 || rows_away.z > 2) return false;
  const glm::vec3 low = layout.origin + layout.side * glm::vec3(cell);
  glm::vec3 gap = glm::max(glm::max(low - centre, centre - low - layout.side), 0.0F);
  if (layout.count.y == 1) gap.y = 0;
  if (cell.z == layout.count.z - 1 && centre.z > low.z) gap.z = 0;
  const float half_chord_squared = reach * reach - gap.y * gap.y - gap.z * gap.z;
  if (half_chord_squared <= 0) return false;
  const glm::vec3 half_chord(std::sqrt(half_chord_squared), 0, 0);
  return cell.x >= layout.cell_of(centre - half_chord).x &&
         cell.x <= layout.cell_of(centre + half_chord).x;
}

}  // namespace

std::optional<CellLayout> cells_of(const Model& model, Rung rung) {
  if (!sorts(rung)) return std::nullopt;
  return fluid_cell_layout(model, reach_of(model, rung));
}

void paint_as_planned(const Model& model, const Plan& plan, const State& state, Paint paint,
                      std::vector<glm::vec4>& out) {
  paint_state(model, state, paint, out);
  if (paint != Paint::kBlock && paint != Paint::kWarp && paint != Paint::kMemory) return;
  int place = 0;
  for (const int id : memory_order(model, plan.variant.rung, state)) {
    std::int64_t value = place;
    if (paint == Paint::kBlock) value = place / plan.particles_per_block;
    if (paint == Paint::kWarp) value = plan.warp_of(place);
    out[id].w = static_cast<float>(value);
    ++place;
  }
}

Search search_of(const Model& model, const Plan& plan, const State& state, std::size_t particle) {
  const Rung rung = plan.variant.rung;
  const std::vector<int> order = memory_order(model, rung, state);
  Search search{state.particles.at(particle).position,
                std::ranges::find(order, static_cast<int>(particle)) - order.begin()};
  const int cluster_size = plan.rung().cluster_size;
  const auto cluster = order | std::views::drop(search.place / cluster_size * cluster_size) |
                       std::views::take(cluster_size);
  const auto support = static_cast<float>(model.support());
  const auto offset = [&](glm::vec3 from, glm::vec3 to) {
    return glm::vec3(model.wrapped(to - from));
  };

  // `sorted_at` is where the other particle stands in its table, which a mover's has left.
  std::int64_t stride = 1;
  const auto meet = [&](const CellLayout& layout, glm::vec3 other, glm::vec3 sorted_at) {
    const glm::vec3 away = offset(search.centre, other);
    if (glm::length(away) < support) {
      search.neighbors.push_back(other);
      return;
    }
    if (plan.rung().has_lists()) {
      const auto reaches = [&](int member) {
        return glm::length(offset(state.particles[member].position, other)) < list_reach(model);
      };
      if (std::ranges::none_of(cluster, reaches)) return;
    } else if (sorts(rung) && !is_in_rows(layout, sorted_at - away, sorted_at, support)) {
      return;
    }
    if (search.tested_in_vain++ % stride == 0) search.in_vain.push_back(other);
  };
  if (!sorts(rung)) stride = divide_up(model.total_count(), kMostShown);

  const CellLayout fluid_cells = cells_of(model, rung).value_or(CellLayout{});
  for (std::size_t k = 0; k < state.particles.size(); ++k) {
    const Particle& other = state.particles[k];
    if (k != particle && !other.removed) meet(fluid_cells, other.position, other.position);
  }
  const CellLayout wall_cells = wall_cell_layout(model, list_reach(model));
  const std::vector<glm::vec3> at_rest = wall_positions(model);
  const std::vector<glm::vec3> walls = wall_positions_in(model, state);
  for (std::size_t k = 0; k < walls.size(); ++k) meet(wall_cells, walls[k], at_rest[k]);
  return search;
}

}  // namespace spillway::gpu
