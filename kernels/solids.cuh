// The walls and obstacles as geometry, beside the wall particles that fill them.
#pragma once

#include "moving.cuh"

namespace spillway::kernels {

// Whether p is inside a solid that has grown by `margin` on every side.
__device__ inline bool touches_solid(const Tank& tank, float3 p, float margin = 0.0F) {
  bool touches = false;
  for (int k = 0; k < tank.solid_count; ++k) touches |= contains(tank.solids[k], p, margin);
  return touches;
}

// Calls visit(run, z) for each run of the body in the column of p, where z is the site of p.
template <class Visit>
__device__ void for_each_run(const World& world, const Body& body, float3 p, Visit visit) {
  const float3 site = times(p - world.tank.corner, world.tank.inverse_pitch);
  const int x = __float2int_rd(site.x) - body.first_column.x;
  const int y = __float2int_rd(site.y) - body.first_column.y;
  if (x < 0 || x >= body.columns.x || y < 0 || y >= body.columns.y) return;
  const int* start = body.starts + (y * body.columns.x + x);
  for (int k = start[0]; k < start[1]; ++k) visit(body.runs[k], __float2int_rd(site.z));
}

// Whether p is in the body, before any motion.
__device__ inline bool is_in_body(const World& world, const Body& body, float3 p) {
  bool inside = false;
  for_each_run(world, body, p, [&](int2 run, int z) { inside |= z >= run.x && z < run.y; });
  return inside;
}

__device__ inline bool is_in_body(const World& world, const Body& body, float3 p, double time) {
  return is_in_body(world, body, p - mover_offset(world, body.mover, time));
}

// Whether p is in anything solid at that time.
__device__ inline bool is_blocked(const World& world, float3 p, double time) {
  bool blocked = touches_solid(world.tank, p);
  for (int k = 0; kBodies && k < world.tank.body_count; ++k)
    blocked |= is_in_body(world, world.tank.bodies[k], p, time);
  return blocked;
}

__device__ inline bool is_over_the_wall(const Tank& tank, float3 p) {
  return !contains(tank.bounds, {p.x, p.y, tank.bounds.min.z}, 0.0F);
}

}  // namespace spillway::kernels
