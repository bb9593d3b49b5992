// The CPU's neighbour loops, compiled once for each instruction set (pair_loops_simd.cpp).
//
// Only plain data crosses this boundary. An inline function that both sides used would be compiled
// for AVX too, and the linker might pick that copy for a processor that has none.
#pragma once

#include <vector>

namespace spillway::cpu {

// Vector loads may read this many floats past the last particle.
constexpr int kPadding = 16;

struct Float3 {
  float x, y, z;
};

struct Rates {
  Float3 acceleration;
  float density_rate;
  Float3 shift;
};

// Weighted means over the water around a wall particle.
struct WallState {
  float pressure;  // not yet clamped at zero
  Float3 velocity;
  bool has_fluid_neighbors;
};

// One array a quantity, so that consecutive neighbours fill a vector. Fluid first, then walls, each
// sorted by cell.
struct Columns {
  const float *x, *y, *z;
  const float *vx, *vy, *vz;
  const float* density_offset;
  const float* pressure_term;  // pressure / density^2
};

struct Grid {
  Float3 origin;
  float width, side;
  int nx, ny, nz;
  const int* start;
};

// The cells of a rigid body, which lie in the body's own frame.
struct BodyGrid {
  Grid grid;
  Float3 position;
  Float3 x_axis, y_axis, z_axis;
  Float3 min, max;  // of its particles
  bool is_free;     // only a free body crosses a periodic seam
};

struct Neighborhood {
  Columns columns;
  Grid fluid;
  Grid walls;
  int first_wall;
  int first_moving_wall;
  int mover_count;  // their tables follow the walls'
  const Float3* mover_offsets;
  int dimension;
  Float3 period;
  float density_per_body_force;  // rest density / c^2
  float laminar;                 // 4 nu
  float shifting;                // its strength, times h c
  bool with_wall_velocity;
  float rest_density;
  float support;
  float gradient_scale;
  float viscosity;   // 2 alpha c h
  float softening;   // (h / 10)^2
  float diffusion;   // 4 delta c h
  float margin = 0;  // how far the fluid may have moved since it was sorted

  float riemann_dissipation = 0;  // eta
  float laminar_speed = 0;
  float sound_speed = 0;
  float rough_friction = 0;  // the wall law's two coefficients, times its length / rest density
  float smooth_friction = 0;
  const float* eddy_viscosity = nullptr;  // one for each fluid particle, in a rough scene
  const BodyGrid* bodies = nullptr;
  int body_count = 0;
  bool diffuses_into_walls = true;
  bool has_central_viscosity = false;
};

struct PairLoops {
  const char* instruction_set;
  // `body_force` is the force on a kilogram of water there, without its parts along periodic axes.
  // The acceleration that is returned comes from the neighbours alone. If i is a wall particle,
  // `near_wall` must be false, and the result is the reaction to what it does to the water.
  Rates (*fluid_rates)(const Neighborhood&, int i, bool near_wall, Float3 body_force);
  WallState (*wall_state)(const Neighborhood&, int i, Float3 body_force);
  // The leapfrog's two passes, which add up to fluid_rates.
  Rates (*rates_without_pressure)(const Neighborhood&, int i, bool near_wall,
                                  Float3 body_force) = nullptr;
  Rates (*pressure_rates)(const Neighborhood&, int i, bool near_wall, Float3 body_force) = nullptr;
};

extern const PairLoops kSse2Loops;
extern const PairLoops kAvx2Loops;
extern const PairLoops kAvx512Loops;

// Those that this processor can run, widest first.
std::vector<PairLoops> supported_pair_loops();

}  // namespace spillway::cpu
