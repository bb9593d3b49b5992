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

// Appends the rows around a point that hold anything, working on a vector of rows at a time.
void find_rows(const Neighborhood& around, const Grid& grid, Float3 point, Ranges& ranges) {
  const Floats x(point.x - grid.origin.x);
  const Floats y(around.dimension == 3 ? point.y - grid.origin.y : 0);
  const Floats z(point.z - grid.origin.z);
  const Floats home_y = cell_along(y, grid.side, grid.ny);
  const Floats home_z = cell_along(z, grid.side, grid.nz);
  const Floats top(static_cast<float>(grid.nz - 1));
  const Floats zero(0);
  const float reach = around.support + around.margin;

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
    const Floats chord_squared = reach * reach - gap_y * gap_y - gap_z * gap_z;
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
  int count = ranges.count;  // a local copy stays in a register
  for (int row = 0; row < rows; ++row) {
    const int begin = grid.start[first_cell[row]];
    const int end = grid.start[end_cell[row]];
    ranges.begin[count] = begin;
    ranges.end[count] = end;
    count += begin < end ? 1 : 0;
  }
  ranges.count = count;
}
// NOLINTEND(modernize-avoid-c-arrays)

struct Pairs {
  int j;  // the first neighbour in the vector
  Floats dx, dy, dz;
  Floats distance_squared;
  Floats
      one_minus_q;  // 1 - distance / support; zero beyond the support, and past the end of the row

  [[nodiscard]] Floats weight() const { return one_minus_q * one_minus_q * one_minus_q; }
};

template <class Add>
[[gnu::always_inline]] inline void for_pairs(const Neighborhood& around, const Ranges& ranges,
                                             Float3 point, Add add) {
  const Columns& c = around.columns;
  const Floats x(point.x);
  const Floats y(point.y);
  const Floats z(point.z);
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
      const Floats one_minus_q =
          xsimd::min(1 - xsimd::sqrt(distance_squared) * inverse_support, left);
      add(Pairs{j, dx, dy, dz, distance_squared, xsimd::max(one_minus_q, Floats(0))});
    }
  }
}

// A free body is searched once, from the image of the point that is nearest to it.
template <class Add>
[[gnu::always_inline]] inline void for_bodies(const Neighborhood& around, Float3 image,
                                              bool is_first_image, Add add) {
  for (int k = 0; k < around.body_count; ++k) {
    const BodyGrid& body = around.bodies[k];
    if (body.is_free && !is_first_image) continue;
    const auto nearest = [&](float x, float centre, float period) {
      const bool is_far = body.is_free && period > 0 && __builtin_fabsf(x - centre) > 0.5F * period;
      return is_far ? x - __builtin_copysignf(period, x - centre) : x;
    };
    const Float3 at = body.position;
    const Float3 point = {nearest(image.x, at.x, around.period.x),
                          nearest(image.y, at.y, around.period.y),
                          nearest(image.z, at.z, around.period.z)};
    bool is_near = true;
    const auto along = [&](Float3 axis, float low, float high) {
      const float x =
          axis.x * (point.x - at.x) + axis.y * (point.y - at.y) + axis.z * (point.z - at.z);
      is_near = is_near && x > low - around.support && x < high + around.support;
      return x;
    };
    const Float3 in_body = {along(body.x_axis, body.min.x, body.max.x),
                            along(body.y_axis, body.min.y, body.max.y),
                            along(body.z_axis, body.min.z, body.max.z)};
    if (!is_near) continue;
    Ranges ranges;
    find_rows(around, body.grid, in_body, ranges);
    for_pairs(around, ranges, point, add);
  }
}

// Around particle i and each of its periodic images, as in kernels/images.cuh.
template <class Add>
[[gnu::always_inline]] inline void for_neighbors(const Neighborhood& around, int i, bool with_walls,
                                                 Add add) {
  const Float3 period = around.period;
  const unsigned periodic =
      (period.x > 0 ? 1U : 0U) | (period.y > 0 ? 2U : 0U) | (period.z > 0 ? 4U : 0U);
  const int movers = with_walls ? around.mover_count : 0;
  for (unsigned image = 0; image <= periodic; ++image) {
    bool is_near = (image & ~periodic) == 0;
    const auto shifted = [&](unsigned bit, float x, float length) {
      if ((image & bit) == 0) return x;
      is_near = is_near && __builtin_fabsf(x) + around.support + around.margin > 0.5F * length;
      return x - __builtin_copysignf(length, x);
    };
    const Columns& c = around.columns;
    const Float3 point = {shifted(1, c.x[i], period.x), shifted(2, c.y[i], period.y),
                          shifted(4, c.z[i], period.z)};
    for (int mover = -1; is_near && mover < movers; ++mover) {
      Ranges ranges;
      Grid walls = around.walls;
      walls.start += (mover + 1) * (static_cast<long>(walls.nx) * walls.ny * walls.nz + 1);
      const Float3 offset = mover < 0 ? Float3{} : around.mover_offsets[mover];
      if (mover < 0) find_rows(around, around.fluid, point, ranges);
      if (with_walls)
        find_rows(around, walls, {point.x - offset.x, point.y - offset.y, point.z - offset.z},
                  ranges);
      for_pairs(around, ranges, point, add);
    }
    if (is_near && with_walls) for_bodies(around, point, image == 0, add);
  }
}

struct VectorSum {
  Floats x{0};
  Floats y{0};
  Floats z{0};

  void add(Floats weight, Floats dx, Floats dy, Floats dz) {
    x += weight * dx;
    y += weight * dy;
    z += weight * dz;
  }
  [[nodiscard]] Float3 times(float factor) const {
    return {factor * xsimd::reduce_add(x), factor * xsimd::reduce_add(y),
            factor * xsimd::reduce_add(z)};
  }
};

// What the terms need to know about particle i and a vector of its neighbours. The symbols, and the
// steps from each formula to the form below, are those of kernels/pair.cuh.
struct PairValues {
  Floats dvx, dvy, dvz;  // v_ij
  Floats v_dot_r;
  Floats softened;            // |r_ij|^2 + 0.01 h^2
  Floats density_difference;  // rho_j - rho_i
  Floats factor;              // weight / ((rho_i + rho_j) softened)

  [[gnu::always_inline]] PairValues(const Neighborhood& around, int i, float twice_density,
                                    const Pairs& p)
      : dvx(around.columns.vx[i] - load(around.columns.vx + p.j)),
        dvy(around.columns.vy[i] - load(around.columns.vy + p.j)),
        dvz(around.columns.vz[i] - load(around.columns.vz + p.j)),
        v_dot_r(dvx * p.dx + dvy * p.dy + dvz * p.dz),
        softened(p.distance_squared + around.softening),
        density_difference(load(around.columns.density_offset + p.j) -
                           around.columns.density_offset[i]),
        factor(p.weight() / ((twice_density + density_difference) * softened)) {}
};

// The terms of dv_i/dt that lie along r_ij (Monaghan 1992).
[[gnu::always_inline]] inline Floats pressure_term(const Neighborhood& around, int i,
                                                   const Pairs& p) {
  const float* terms = around.columns.pressure_term;
  return (terms[i] + load(terms + p.j)) * p.weight();
}

[[gnu::always_inline]] inline Floats artificial_viscosity(const Neighborhood& around,
                                                          const PairValues& values) {
  return -around.viscosity * xsimd::min(values.v_dot_r, Floats(0)) * values.factor;
}

// Zhang, Hu and Adams 2017; kernels/riemann.cuh explains it.
[[gnu::always_inline]] inline Floats riemann_dissipation(const Neighborhood& around,
                                                         const PairValues& values) {
  const Floats distance = xsimd::sqrt(values.softened);
  const Floats approach = xsimd::max(-values.v_dot_r, Floats(0));  // times the distance
  const Floats speed =
      xsimd::clip(around.riemann_dissipation * approach - around.laminar_speed * distance,
                  Floats(0), around.sound_speed * distance);
  return 2 * speed * approach * values.factor;
}

// This one lies along v_ij; kernels/wall_friction.cuh explains it.
[[gnu::always_inline]] inline Floats wall_friction(const Neighborhood& around, const Pairs& p,
                                                   const PairValues& v) {
  const Floats speed = xsimd::sqrt(v.dvx * v.dvx + v.dvy * v.dvy + v.dvz * v.dvz);
  const Floats smooth = around.smooth_friction * xsimd::sqrt(speed * xsimd::sqrt(speed));
  return -p.weight() * xsimd::max(around.rough_friction * speed, smooth);
}

// The laminar and the eddy viscosity. The form of Morris, Fox and Zhu (1997) lies along v_ij, and
// the central form of Monaghan and Gingold (1983) along r_ij.
[[gnu::always_inline]] inline void add_viscosity(const Neighborhood& around, int i, const Pairs& p,
                                                 const PairValues& values, VectorSum& momentum) {
  Floats four_nu(around.laminar);
  if (around.eddy_viscosity != nullptr && i < around.first_wall && p.j < around.first_wall)
    four_nu += 2 * (around.eddy_viscosity[i] + load(around.eddy_viscosity + p.j));
  const Floats factor = -four_nu * values.softened * values.factor;
  if (!around.has_central_viscosity) {
    momentum.add(factor, values.dvx, values.dvy, values.dvz);
    return;
  }
  const Floats r_squared = xsimd::max(p.distance_squared, Floats(1e-4F * around.softening));
  momentum.add(static_cast<float>(around.dimension + 2) * factor * values.v_dot_r / r_squared, p.dx,
               p.dy, p.dz);
}

// The terms of drho_i/dt: continuity, and density diffusion (Molteni and Colagrossi 2009) without
// its hydrostatic part (Fourtakas et al. 2019).
struct DensityRate {
  Float3 still_water_gradient;  // rho_0 g / c^2
  Floats sum{0};

  [[gnu::always_inline]] void add(const Neighborhood& around, int i, const Pairs& p,
                                  const PairValues& values, bool is_fixed_wall) {
    const Columns& c = around.columns;
    const Float3& still = still_water_gradient;
    const Floats minus_excess =
        values.density_difference + still.x * p.dx + still.y * p.dy + still.z * p.dz;
    const Floats v_dot_r =
        is_fixed_wall ? c.vx[i] * p.dx + c.vy[i] * p.dy + c.vz[i] * p.dz : values.v_dot_r;
    const float diffusion =
        p.j < around.first_wall || around.diffuses_into_walls ? around.diffusion : 0;
    sum += diffusion * values.softened * minus_excess * values.factor - p.weight() * v_dot_r;
  }
};

// Particle shifting (Sun et al. 2017); kernels/shifting.cuh explains it.
struct Shifting {
  VectorSum concentration_sum;
  VectorSum density_sum;
  Floats position_divergence{0};

  [[gnu::always_inline]] void add(const Pairs& p, bool is_fixed_wall) {
    const Floats weight = p.weight();
    concentration_sum.add(weight, p.dx, p.dy, p.dz);
    density_sum.add(is_fixed_wall ? weight : 2 * weight, p.dx, p.dy, p.dz);
    position_divergence += weight * p.distance_squared;
  }

  [[gnu::always_inline]] void finish(const Neighborhood& around, int i, Rates& rates) const {
    const float scale = around.gradient_scale / around.rest_density;
    const float depth =
        (scale * xsimd::reduce_add(position_divergence) / static_cast<float>(around.dimension) -
         0.96F) *
        50;
    const float submerged = __builtin_fminf(__builtin_fmaxf(depth, 0), 1);
    rates.shift = concentration_sum.times(submerged * around.shifting * scale);
    const Float3 slope = density_sum.times(around.gradient_scale);
    rates.density_rate -=
        rates.shift.x * slope.x + rates.shift.y * slope.y + rates.shift.z * slope.z;
    const Float3 own = concentration_sum.times(2 * submerged * around.columns.pressure_term[i] *
                                               around.gradient_scale);
    const Float3 all = rates.acceleration;
    rates.acceleration = {all.x - own.x, all.y - own.y, all.z - own.z};
  }
};

// The artificial viscosity and the terms that take its place. A vector of neighbours is either all
// fluid or all walls.
[[gnu::always_inline]] inline void add_dissipation(const Neighborhood& around, int i,
                                                   const Pairs& p, const PairValues& values,
                                                   Floats& along_r, VectorSum& momentum) {
  const bool is_wall = p.j >= around.first_wall || i >= around.first_wall;
  if (is_wall && around.smooth_friction > 0) {
    momentum.add(wall_friction(around, p, values), values.dvx, values.dvy, values.dvz);
    return;
  }
  along_r = artificial_viscosity(around, values);
  if (!is_wall && around.riemann_dissipation > 0) along_r += riemann_dissipation(around, values);
}

enum class Terms : unsigned char { kAll, kAllButPressure, kPressure };

// With kExtras, laminar viscosity and shifting are added, and a fixed wall may have a velocity.
template <Terms kTerms, bool kExtras>
Rates rates_with(const Neighborhood& around, int i, bool near_wall, Float3 body_force) {
  const float twice_density = 2 * (around.rest_density + around.columns.density_offset[i]);
  const float factor = around.density_per_body_force;
  VectorSum momentum;
  DensityRate density_rate{{factor * body_force.x, factor * body_force.y, factor * body_force.z}};
  Shifting shifting;
  const bool has_shifting = kExtras && around.shifting > 0 && i < around.first_wall;
  for_neighbors(around, i, near_wall, [&](const Pairs& p) {
    const bool is_fixed_wall =
        kExtras && p.j >= around.first_wall && p.j < around.first_moving_wall;
    if (has_shifting) shifting.add(p, is_fixed_wall);
    if constexpr (kTerms == Terms::kPressure) {
      momentum.add(pressure_term(around, i, p), p.dx, p.dy, p.dz);
    } else {
      const PairValues values(around, i, twice_density, p);
      Floats along_r(0);
      add_dissipation(around, i, p, values, along_r, momentum);
      if constexpr (kTerms == Terms::kAll) along_r += pressure_term(around, i, p);
      momentum.add(along_r, p.dx, p.dy, p.dz);
      if (kExtras && (around.laminar > 0 || around.eddy_viscosity != nullptr))
        add_viscosity(around, i, p, values, momentum);
      density_rate.add(around, i, p, values, is_fixed_wall);
    }
  });

  Rates rates{momentum.times(around.gradient_scale),
              around.gradient_scale * xsimd::reduce_add(density_rate.sum),
              {}};
  if (has_shifting) shifting.finish(around, i, rates);
  return rates;
}

template <Terms kTerms>
Rates fluid_rates(const Neighborhood& around, int i, bool near_wall, Float3 body_force) {
  const bool has_extras =
      kTerms != Terms::kPressure && (around.laminar > 0 || around.eddy_viscosity != nullptr ||
                                     around.with_wall_velocity || around.shifting > 0);
  return has_extras ? rates_with<kTerms, true>(around, i, near_wall, body_force)
                    : rates_with<kTerms, false>(around, i, near_wall, body_force);
}

// Adami, Hu and Adams 2012; kernels/wall_pressure.cuh explains it.
WallState wall_state(const Neighborhood& around, int i, Float3 body_force) {
  const Columns& c = around.columns;
  Floats weighted_pressure(0);
  Floats total_weight(0);
  VectorSum velocity;
  for_neighbors(around, i, false, [&](const Pairs& p) {
    const Floats weight =
        (p.one_minus_q * p.one_minus_q) * (p.one_minus_q * p.one_minus_q) * (5 - 4 * p.one_minus_q);
    const Floats density = around.rest_density + load(c.density_offset + p.j);
    const Floats g_dot_r = body_force.x * p.dx + body_force.y * p.dy + body_force.z * p.dz;
    weighted_pressure += weight * density * (load(c.pressure_term + p.j) * density + g_dot_r);
    total_weight += weight;
    if (around.with_wall_velocity)
      velocity.add(weight, load(c.vx + p.j), load(c.vy + p.j), load(c.vz + p.j));
  });
  const float total = xsimd::reduce_add(total_weight);
  if (total < 1e-30F) return {};
  return {xsimd::reduce_add(weighted_pressure) / total, velocity.times(1 / total), true};
}

}  // namespace

constexpr PairLoops SPILLWAY_LOOPS = {xsimd::default_arch::name(), fluid_rates<Terms::kAll>,
                                      wall_state, fluid_rates<Terms::kAllButPressure>,
                                      fluid_rates<Terms::kPressure>};

}  // namespace spillway::cpu
