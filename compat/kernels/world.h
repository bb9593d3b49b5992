// What the host and the kernels agree on. Every kernel takes one World, by value: it lands in
// constant memory, where reading a field costs no load instruction.
//
// Units are SI. z is up. A 2D scene lies in the plane y = 0.
#pragma once

#ifndef __CUDACC_RTC__
#include <vector_types.h>
#endif

namespace spillway::kernels {

// Where removed particles are parked: out of everything's reach, yet its square is still finite.
constexpr float kFarAway = 1e12F;

// A grid tile holds a particle for each thread and this many more, for the reach at its two ends.
constexpr int kTileOverhang = 96;

// The shape of a neighbour list; list.cu explains it.
constexpr int kTeamSize = 2;   // particles that share one list
constexpr int kTeamLanes = 4;  // threads that share one list

// How lists are stored; list_build.cu explains it.
constexpr int kTeamsPerShelf = 8;    // lists that one warp builds, and stores back to back
constexpr int kShelvesPerBlock = 8;  // and so warps in a block of build_lists
constexpr int kParticlesPerBuildBlock = kTeamSize * kTeamsPerShelf * kShelvesPerBlock;

__host__ __device__ constexpr int shelves_for(int particles) {
  return (particles + kParticlesPerBuildBlock - 1) / kParticlesPerBuildBlock * kShelvesPerBlock;
}

enum class Slip : unsigned char { kPlain, kNone, kFree };

struct Physics {
  float3 gravity;
  float3 still_water_gradient;  // of density, in water at rest: rest_density * gravity / c^2
  float rest_density;
  float stiffness;         // Tait's B = rest_density * c^2 / 7
  float smoothing_length;  // h
  float support;           // 2h: particles further apart do not interact
  float inverse_support;
  float gradient_scale;  // particle mass times K; pair.cuh defines K
  float viscosity;       // 2 * alpha * c * h
  float softening;       // (h / 10)^2, which keeps viscosity finite at distance zero
  float diffusion;       // 4 * delta * c * h
  float signal_speed;    // the fastest thing a time step must resolve in still water
  float courant;
  float lead;         // how far into a step the rates are extended: a half, or just over
  float speed_limit;  // a particle faster than this has diverged
  float laminar;      // 4 * kinematic viscosity
  float shifting;     // its strength, times h c
  float3 period;      // zero along an axis that has walls
  float3 borne;       // 0 along a periodic axis, where pressure cannot bear a force, and else 1
  Slip slip;
};

struct alignas(16) Box {
  float3 min;
  float3 max;
};

// An obstacle of any shape, as the lattice sites in it: for each column, some runs along z.
struct Body {
  int2 first_column;
  int2 columns;
  const int* starts;  // column c has runs[starts[c]] to runs[starts[c + 1] - 1]
  const int2* runs;
  int mover;  // negative if it is fixed
};

struct Tank {
  Box bounds;         // the walls' outer faces; a particle beyond them has escaped
  const Box* solids;  // walls and obstacles
  int solid_count;
  const Body* bodies;  // obstacles that are not boxes at rest
  int body_count;
  int mover_count;
  float3 corner;  // of the lattice
  float3 inverse_pitch;
};

// What a wall particle has besides its place in Particles, in scenes whose walls have a velocity.
struct Wall {
  float3 rest;  // its position before any motion
  int mover;
  float3 normal;
  float3 velocity;  // of a lid
};

struct Pose {
  float3 offset;
  float3 velocity;
  float3 acceleration;
};

struct Moment {
  float3 gravity;
  float3 spin;
  float3 spin_rate;
  Pose movers[4];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
};

constexpr int kScriptLength = 320;

// The walls' motion, at equal intervals of time; moving.cuh explains it.
struct Script {
  struct Table {
    double first;                   // moments[0] is this many intervals from time zero
    Moment moments[kScriptLength];  // NOLINT(modernize-avoid-c-arrays)
  };
  const Table* table;
  double moments_per_second;
  float3 pivot;
};

// Fluid particles come first. `position` and `velocity` go on with the wall particles, and end with
// one particle at kFarAway that pads lists. A neighbour costs two 16-byte loads.
struct Particles {
  float4* position;  // w: density - rest_density, which keeps 3 more digits than density would
  float4* velocity;  // w: pressure / density^2
  float4* rates;     // acceleration; w: density's rate of change
  int* id;           // the particle's index before any sorting
};

// A table of cells over particles that are sorted by cell; cells.cuh explains the layout.
struct Cells {
  float3 origin;
  float inverse_width;  // along x
  float side;           // along y and z
  float inverse_side;
  int3 count;
  int* start;  // cell c holds particles start[c] to start[c + 1] - 1
};

struct Lists {
  int4* entries;
  uint2* span;                    // per team, in int4s: x is where its list starts, y is its length
  float4* anchor;                 // per fluid particle: where it was when the lists were built
  unsigned short* block_entries;  // the single block's lists
  unsigned fluid_room;            // int4s on a shelf of fluid teams
  unsigned wall_room;             // and on a shelf of wall teams
  float thinnest_skin;
  float thickest_skin;
};

enum class Halt : unsigned char { kNone, kArrived, kDiverged, kListsFull };

// The largest squared values of a step, as the bits of floats. Floats that are not negative sort
// like their bits, so the integer atomicMax finds them, and in any order gives the same result.
struct Extremes {
  unsigned speed;
  unsigned acceleration;
  unsigned drift;
};

// The device keeps its own time, so the host can queue many steps without asking how each went.
struct Clock {
  double time;
  double stop_time;
  long long step;
  long long list_builds;
  unsigned long long blocked_moves;
  float dt;
  float previous_dt;  // zero before the first step
  float skin;         // lists reach this much further than the support
  float wall_drift;   // how far a wall may have moved since the lists were built
  double build_time;
  int escaped;
  int diverged;
  int lists_stale;
  unsigned fluid_room_needed;
  unsigned wall_room_needed;
  Halt halt;  // once set, the kernels still queued return at once

  // On a cache line of its own, so that reading the fields above does not queue behind atomics.
  alignas(128) Extremes extremes;
};

enum class Paint : unsigned char {
  kSpeed,
  kPressure,
  kDensity,
  kBlock,
  kWarp,
  kSm,
  kMemory,
  kNeighbors,
  kFoam
};
constexpr float kNoValue = -1e38F;

struct Hand {
  float3 point;
  float3 sight;  // a unit vector
  float3 velocity;
  float radius;
  float pull;  // m/s toward the line of sight; negative pushes
  float grip;  // 0 to 1
};

struct WarpRecord {
  unsigned long long start;  // ns
  unsigned long long end;
  unsigned sm;
};

// No kernel of an ordinary step reads this part.
struct Request {
  WarpRecord* warps;  // one for each warp of the launch
  float4* picture;    // position; w: the painted value
  Paint paint;
  bool is_sorted;
  int particles_per_block;
  int threads_per_particle;
  int warps_per_block;
  float foam_speed;
  float foam_acceleration;
  Hand hand;
  float most_density_offset;  // these two for calm
  float most_speed;
  int steps;         // of the single block
  const Box* boxes;  // gather copies the particles in these to the spare arrays
  int box_count;
  int* gathered;
};

struct World {
  Physics physics;
  Tank tank;
  int fluid_count;
  int first_moving_wall;  // the fixed ones come before
  int total_count;        // fluid and wall
  Particles particles;
  Particles spare;  // the sort's other half; between sorts, it takes the force kernel's results
  Cells fluid_cells;
  Cells wall_cells;
  Lists lists;
  unsigned long long position_texture;
  unsigned long long velocity_texture;
  Clock* clock;
  Request request;
  const Wall* walls;
  Script script;
};

}  // namespace spillway::kernels
