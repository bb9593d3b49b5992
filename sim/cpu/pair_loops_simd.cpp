// One particle against a vector of neighbours at a time. The search and the pair terms are those of
// kernels/cells.cuh and kernels/pair.cuh, where they are explained.
//
// The build compiles this file several times, with different -m flags, and names each result in
// SPILLWAY_LOOPS.
#include <xsimd/xsimd.hpp>

#include "sim/cpu/pair_loops.hpp"

namespace spillway::cpu {
namespace {

using Floats = xsimd::batch<float>;
using Ints = xsimd::batch<int>;
constexpr int kWidth = Floats::size;
static_assert(kWidth <= kPadding);

// Plain arrays throughout: std::array's functions would be shared between the builds of this file.
// NOLINTBEGIN(modernize-avoid-c-arrays)
constexpr int kRowSlots = 32;
constexpr float kRowDy[kRowSlots] = {0,  0,  0, 0, 0, -2, -2, -2, -2, -2, -1, -1, -1,
                                     -1, -1, 1, 1, 1, 1,  1,  2,  2,  2,  2,  2};
constexpr float kRowDz[kRowSlots] = {-2, -1, 0,  1,  2, -2, -1, 0,  1,  2, -2, -1, 0,
                                     1,  2,  -2, -1, 0, 1,  2,  -2, -1, 0, 1,  2};
constexpr float kLane[kPadding] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

struct Ranges {
  int count = 0;
  int begin[2 * kRowSlots];
  int end[2 * kRowSlots];
};

[[gnu::always_inline]] inline Floats load(const float* from) {
  return Floats::load_unaligned(from);
}

Floats cell_along(Floats distance, float cell_size, int count) {
  const Floats cells = xsimd::max(distance * (1 / cell_size), Floats(0));
  return xsimd::to_float(xsimd::to_int(xsimd::min(cells, Floats(static_cast<float>(count - 1)))));
}

// Appends the rows around particle i that hold anything, working on a vector of rows at a time.
void find_rows(const Neighborhood& around, const Grid& grid, int i, Ranges& ranges) {
  const Floats x(around.columns.x[i] - grid.origin.x);
  const Floats y(around.dimension == 3 ? around.columns.y[i] - grid.origin.y : 0);
  const Floats z(around.columns.z[i] - grid.origin.z);
  const Floats home_y = cell_along(y, grid.side, grid.ny);
  const Floats home_z = cell_along(z, grid.side, grid.nz);
  const Floats top(static_cast<float>(grid.nz - 1));
  const Floats zero(0);

  const int rows = around.dimension == 3 ? 25 : 5;
  int first_cell[kRowSlots];
  int end_cell[kRowSlots];
  for (int row = 0; row < rows; row += kWidth) {
    const Floats row_y = home_y + load(kRowDy + row);
    const Floats row_z = home_z + load(kRowDz + row);
    const Floats above_y = y - row_y * grid.side;
    const Floats above_z = z - row_z * grid.side;
    const Floats gap_y = xsimd::max(xsimd::max(-above_y, above_y - grid.side), zero);
    const Floats gap_z = xsimd::max(xsimd::max(-above_z, zero),
                                    xsimd::select(row_z == top, zero, above_z - grid.side));
    const Floats chord_squared = around.support * around.support - gap_y * gap_y - gap_z * gap_z;
    const auto crossed = (chord_squared > zero) & (row_y >= zero) & (row_z >= zero) &
                         (row_y < Floats(static_cast<float>(grid.ny))) & (row_z <= top);

    const Floats chord = xsimd::sqrt(xsimd::max(chord_squared, zero));
    const auto if_crossed = [&](Floats value) {
      return xsimd::to_int(xsimd::select(crossed, value, zero));
    };
    const Ints base = (if_crossed(row_z) * grid.ny + if_crossed(row_y)) * grid.nx;
    (base + if_crossed(cell_along(x - chord, grid.width, grid.nx)))
        .store_unaligned(first_cell + row);
    (base + if_crossed(cell_along(x + chord, grid.width, grid.nx) + 1))
        .store_unaligned(end_cell + row);
  }
  for (int row = 0; row < rows; ++row) {
    const int begin = grid.start[first_cell[row]];
    const int end = grid.start[end_cell[row]];
    ranges.begin[ranges.count] = begin;
    ranges.end[ranges.count] = end;
    ranges.count += begin < end ? 1 : 0;
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

struct Pairs {
  int j;  // the first neighbour in the vector
  Floats dx, dy, dz;
  Floats distance_squared;
  Floats near;  // 1 - distance / support; zero beyond the support, and past the end of the row
};

template <class Add>
[[gnu::always_inline]] inline void for_pairs(const Neighborhood& around, const Ranges& ranges,
                                             int i, Add add) {
  const Columns& c = around.columns;
  const Floats x(c.x[i]);
  const Floats y(c.y[i]);
  const Floats z(c.z[i]);
  const Floats inverse_support(1 / around.support);
  for (int row = 0; row < ranges.count; ++row) {
    const int end = ranges.end[row];
    // Counts down to the row's end, lane by lane: 1 or more inside the row, 0 or less past it.
    Floats left = static_cast<float>(end - ranges.begin[row]) - load(kLane);
    for (int j = ranges.begin[row]; j < end; j += kWidth, left -= kWidth) {
      const Floats dx = x - load(c.x + j);
      const Floats dy = y - load(c.y + j);
      const Floats dz = z - load(c.z + j);
      const Floats distance_squared = dx * dx + dy * dy + dz * dz;
      const Floats near = xsimd::min(1 - xsimd::sqrt(distance_squared) * inverse_support, left);
      add(Pairs{j, dx, dy, dz, distance_squared, xsimd::max(near, Floats(0))});
    }
  }
}

Rates fluid_rates(const Neighborhood& around, int i, bool near_wall) {
  Ranges ranges;
  find_rows(around, around.fluid, i, ranges);
  if (near_wall) find_rows(around, around.walls, i, ranges);

  const Columns& c = around.columns;
  const float twice_density = 2 * (around.rest_density + c.density_offset[i]);
  const Float3 still = around.still_water_gradient;
  Floats push_x(0);
  Floats push_y(0);
  Floats push_z(0);
  Floats compression(0);
  for_pairs(around, ranges, i, [&](const Pairs& p) {
    const Floats weight = p.near * p.near * p.near;
    const Floats separation = (c.vx[i] - load(c.vx + p.j)) * p.dx +
                              (c.vy[i] - load(c.vy + p.j)) * p.dy +
                              (c.vz[i] - load(c.vz + p.j)) * p.dz;
    const Floats softened = p.distance_squared + around.softening;
    const Floats denser = load(c.density_offset + p.j) - c.density_offset[i];
    const Floats inverse = 1 / ((twice_density + denser) * softened);

    const Floats friction = xsimd::min(separation, Floats(0)) * inverse;
    const Floats stress =
        c.pressure_term[i] + load(c.pressure_term + p.j) - around.viscosity * friction;
    push_x += stress * weight * p.dx;
    push_y += stress * weight * p.dy;
    push_z += stress * weight * p.dz;

    const Floats excess = denser + still.x * p.dx + still.y * p.dy + still.z * p.dz;
    compression += weight * (around.diffusion * softened * excess * inverse - separation);
  });

  const float scale = around.gradient_scale;
  return {{around.gravity.x + scale * xsimd::reduce_add(push_x),
           around.gravity.y + scale * xsimd::reduce_add(push_y),
           around.gravity.z + scale * xsimd::reduce_add(push_z)},
          scale * xsimd::reduce_add(compression)};
}

float wall_pressure(const Neighborhood& around, int i) {
  Ranges ranges;
  find_rows(around, around.fluid, i, ranges);

  const Columns& c = around.columns;
  const Float3 g = around.gravity;
  Floats weighted_pressure(0);
  Floats total_weight(0);
  for_pairs(around, ranges, i, [&](const Pairs& p) {
    const Floats weight = (p.near * p.near) * (p.near * p.near) * (5 - 4 * p.near);
    const Floats density = around.rest_density + load(c.density_offset + p.j);
    const Floats head = g.x * p.dx + g.y * p.dy + g.z * p.dz;
    weighted_pressure += weight * density * (load(c.pressure_term + p.j) * density + head);
    total_weight += weight;
  });
  const float total = xsimd::reduce_add(total_weight);
  return total > 0 ? xsimd::reduce_add(weighted_pressure) / total : 0;
}

}  // namespace

constexpr PairLoops SPILLWAY_LOOPS = {xsimd::default_arch::name(), fluid_rates, wall_pressure};

}  // namespace spillway::cpu
