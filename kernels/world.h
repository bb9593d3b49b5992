// What the host and the kernels agree on. Every kernel takes one World, by value: it is placed in
// constant memory, where reading a field costs no load instruction.
//
// Units are SI. z is up. A 2D scene lies in the plane y = 0.
#pragma once

#ifndef __CUDACC_RTC__
#include <vector_types.h>
#endif

#include "picture.h"

namespace spillway::kernels {

// A grid tile holds a particle for each thread and this many more, for the support at its two ends.
constexpr int kTileOverhang = 96;

// The shape of a neighbour list; list.cu explains it.
constexpr int kClusterSize = 2;   // particles that share one list
constexpr int kClusterLanes = 4;  // threads that share one list

// How lists are stored; list_build.cu explains it.
constexpr int kListsPerSegment = 8;   // lists that one warp builds, and stores one after another
constexpr int kSegmentsPerBlock = 8;  // and so warps in a block of build_lists
constexpr int kParticlesPerBuildBlock = kClusterSize * kListsPerSegment * kSegmentsPerBlock;

__host__ __device__ constexpr int segments_for(int particles) {
  return (particles + kParticlesPerBuildBlock - 1) / kParticlesPerBuildBlock * kSegmentsPerBlock;
}

// The shape of a packed list; packed.cu explains it.
constexpr int kPackedClusterSize = 4;
constexpr int kPackedClusterLanes = 4;
constexpr int kWordsPerChunk = 2 * kPackedClusterLanes;  // what a cluster loads at once
constexpr int kOffsetBits = 4;

// The fluid's clusters are numbered first, and then the walls'.
__host__ __device__ constexpr int packed_clusters_for(int particles) {
  return (particles + kPackedClusterSize - 1) / kPackedClusterSize;
}

// In a leapfrog step, nothing moves further than this many smoothing lengths.
constexpr float kLongestMove = 0.36F;

// The particles with the indices from `begin` to `end` - 1.
struct ParticleRange {
  int begin;
  int end;

  [[nodiscard]] __host__ __device__ constexpr int size() const { return end - begin; }
  [[nodiscard]] __host__ __device__ constexpr bool empty() const { return begin >= end; }
  [[nodiscard]] __host__ __device__ constexpr bool contains(int i) const {
    return i >= begin && i < end;
  }
};

enum class Slip : unsigned char { kPlain, kNone, kFree };

// The constants of the equations, with the symbols of docs/method.md.
struct Physics {
  float3 gravity;
  float3 still_water_gradient;  // of density, in water at rest: rest_density * gravity / c^2
  float rest_density;
  float stiffness;         // Tait's B = rest_density * c^2 / 7
  float smoothing_length;  // h
  float support;           // 2h: particles further apart do not interact
  float inverse_support;
  float gradient_scale;  // m K; pair.cuh defines K
  float viscosity;       // 2 * alpha * c * h
  float softening;       // (h / 10)^2, which keeps viscosity finite at distance zero
  float diffusion;       // 4 * delta * c * h
  float signal_speed;    // the highest speed that a time step must resolve in still water
  float courant;
  float extrapolation_factor;  // the share of a step to extrapolate by: 0.5 or just over
  float speed_limit;           // a particle faster than this has diverged
  float laminar;               // 4 * kinematic viscosity
  float shifting;              // its strength, times h c
  float3 period;               // zero along an axis that has walls
  float3 non_periodic;  // 0 along a periodic axis, where pressure cannot balance a force; else 1
  Slip slip;
};

struct alignas(16) Box {
  float3 min;
  float3 max;
};

// An obstacle of any shape, as the lattice sites in it. Each column of sites along z is stored as
// runs of consecutive sites. A mover is an obstacle that moves.
struct Body {
  int2 first_column;
  int2 columns;
  const int* starts;  // column c has runs[starts[c]] to runs[starts[c + 1] - 1]
  const int2* runs;
  int mover;  // its index among the movers; negative if it is fixed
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

// The motion of the tank and of the movers at one time.
struct MotionSample {
  float3 gravity;
  float3 angular_velocity;
  float3 angular_acceleration;
  Pose movers[4];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
};

constexpr int kMotionSamples = 320;

// The walls' motion, at equal intervals of time; moving.cuh explains it.
struct SampledMotion {
  struct Table {
    double first;                          // samples[0] is this many intervals from time zero
    MotionSample samples[kMotionSamples];  // NOLINT(modernize-avoid-c-arrays)
  };
  const Table* table;
  double samples_per_second;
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

// The neighbour lists; list.cu and list_build.cu explain them. Packed lists have no segments. They
// count in chunks instead of int4s, and `fluid_capacity` is the room for all of them together.
struct Lists {
  int4* entries;
  uint2* span;                // per cluster, in int4s: x is where its list starts, y is its length
  float4* position_at_build;  // per fluid particle: the position that the build used; w: its margin
  unsigned short* block_entries;  // the single block's lists
  unsigned fluid_capacity;        // int4s in a segment of fluid lists
  unsigned wall_capacity;         // and in a segment of wall lists
  float thinnest_skin;
  float thickest_skin;
};

enum class Halt : unsigned char { kNone, kArrived, kDiverged, kListsFull };

// The largest squared values of a step, as the bits of floats. Floats that are not negative sort
// like their bits, so the integer atomicMax finds them, and in any order gives the same result.
struct Extremes {
  unsigned speed;
  unsigned acceleration;
  unsigned displacement;  // as a share of the particle's margin; see skin.cuh
  unsigned density_rate;
};

// The device keeps its own time, so the host can queue many steps without asking how each went.
struct Clock {
  double time;
  double stop_time;
  long long step;
  long long list_builds;
  unsigned long long blocked_moves;
  float dt;
  float previous_dt;        // zero before the first step
  float skin;               // a search reaches at most this much further than the support
  float wall_displacement;  // how far a wall may have moved since the lists were built
  double build_time;
  int escaped;
  int diverged;
  int lists_stale;
  unsigned fluid_capacity_needed;
  unsigned wall_capacity_needed;
  Halt halt;  // once set, the kernels still queued return at once

  // On a cache line of its own, so that reading the fields above does not queue behind atomics.
  alignas(128) Extremes extremes;

  float lookahead;    // the sort and the lists use the positions that are predicted this far ahead
  int next_id;        // inlets.cu explains it
  long long entered;  // particles, through inlets
  unsigned long long left;  // and through outlets
};

// The user's pointer in the water; hand.cu explains it.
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

// Arguments of the kernels that run between steps, and of the single block.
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

// The constants of the terms that remove energy. The file that has each term explains them.
struct Dissipation {
  float damping_time;  // leapfrog.cuh
  float limiter;       // these two in riemann.cuh
  float laminar_speed;
  float rough_friction;  // these two in wall_friction.cuh
  float smooth_friction;
  float inverse_roughness;  // these two in eddy_viscosity.cu
  float most_eddy_viscosity;
  float fastest_rate;  // absorption.cuh and outlets.cu
};

// For one rank of several; ghosts.cuh explains it.
struct Slab {
  const int* clusters;  // those that this launch computes
  int cluster_count;
  int first_ghost;  // particles with this id or a higher one belong to other ranks
};

struct Parts;  // rigid bodies, inlets, outlets and absorbing zones; see parts.h

// New members go at the end. Kernels from an earlier release then still find theirs.
struct World {
  Physics physics;
  Tank tank;
  int fluid_count;  // kernels read these three through the ranges below
  int first_moving_wall;
  int total_count;
  Particles particles;
  Particles spare;  // scratch space for the sort, the force kernel's results, and the midstep
  Cells fluid_cells;
  Cells wall_cells;
  Lists lists;
  unsigned long long position_texture;
  unsigned long long velocity_texture;
  Clock* clock;
  Request request;
  const Wall* walls;
  SampledMotion motion;
  unsigned long long midstep_texture;
  float sound_speed;
  float longest_step;
  Dissipation dissipation;
  const Parts* parts;
  Slab slab;

  // The ranges of `particles`: first the fluid, then the fixed walls, and then the moving walls.
  [[nodiscard]] __host__ __device__ ParticleRange fluid_particles() const {
    return {0, fluid_count};
  }
  [[nodiscard]] __host__ __device__ ParticleRange wall_particles() const {
    return {fluid_count, total_count};
  }
  [[nodiscard]] __host__ __device__ ParticleRange fixed_wall_particles() const {
    return {fluid_count, first_moving_wall};
  }
  [[nodiscard]] __host__ __device__ ParticleRange all_particles() const { return {0, total_count}; }
};

}  // namespace spillway::kernels
