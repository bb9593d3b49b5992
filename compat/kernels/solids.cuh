// The walls and obstacles as geometry, beside the wall particles that fill them.
#pragma once

#include "moving.cuh"

namespace spillway::kernels {

// With maxima instead of &&, there are no branches, and no load waits for the one before it.
__device__ inline bool contains(const Box box, float3 p, float margin) {
  const float3 below = box.min - p;
  const float3 above = p - box.max;
  const float in_plane = fmaxf(fmaxf(below.x, above.x), fmaxf(below.z, above.z));
  return (kIs3d ? fmaxf(in_plane, fmaxf(below.y, above.y)) : in_plane) <= margin;
}

// Whether p is inside a solid that has grown by `margin` on every side.
__device__ inline bool touches_solid(const Tank& tank, float3 p, float margin = 0.0F) {
  bool touches = false;
  for (int k = 0; k < tank.solid_count; ++k) touches |= contains(tank.solids[k], p, margin);
  return touches;
}

__device__ inline bool is_in_body(const World& world, const Body& body, float3 p, double time) {
  const float3 site = times(p - mover_offset(world, body.mover, time) - world.tank.corner,
                            world.tank.inverse_pitch);
  const int x = __float2int_rd(site.x) - body.first_column.x;
  const int y = __float2int_rd(site.y) - body.first_column.y;
  const int z = __float2int_rd(site.z);
  if (x < 0 || x >= body.columns.x || y < 0 || y >= body.columns.y) return false;
  const int* start = body.starts + (y * body.columns.x + x);
  for (int k = start[0]; k < start[1]; ++k) {
    if (z >= body.runs[k].x && z < body.runs[k].y) return true;
  }
  return false;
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
