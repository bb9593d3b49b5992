// Periodic axes and moving obstacles: both need a search around a shifted point.
//
// Near a periodic boundary a particle searches twice: around itself, and around its periodic image
// on the far side. The particles of a moving obstacle are sorted once, where they started. A search
// among them first subtracts the obstacle's offset from the point.
#pragma once

#include "moving.cuh"
#include "rigid_body.cuh"

namespace spillway::kernels {

// The periodic image of v that is nearest to zero. The tank is centred on zero, so this serves for
// positions and for offsets. It adds at most one period, so a removed particle stays removed.
__device__ inline float3 nearest_image(const Physics& physics, float3 v) {
  if constexpr (!kPeriodic) return v;
  const auto wrap = [](float x, float period) {
    return fabsf(x) > 0.5F * period ? x - copysignf(period, x) : x;
  };
  return {wrap(v.x, physics.period.x), kIs3d ? wrap(v.y, physics.period.y) : 0.0F,
          wrap(v.z, physics.period.z)};
}

// The tables of the rigid bodies, for one image of a point. A free body may lie across a periodic
// seam, so it is searched only once, from the image that is nearest to it.
template <class Visit>
__device__ void for_each_body_table(const World& world, double time, float3 point, float reach,
                                    bool is_first_image, bool is_near, Visit visit) {
#pragma unroll 1
  for (int k = is_first_image ? 0 : world.parts->free_count; k < world.parts->body_count; ++k) {
    const RigidBody& body = world.parts->bodies[k];
    const BodyState state = state_at(world, k, time);
    float3 arm = point - state.position;
    if (body.drive == Drive::kFree) arm = nearest_image(world.physics, arm);
    const float3 in_body = turned_back(state.orientation, arm);
    visit(body.cells, in_body, is_near && contains(body.bounds, in_body, reach));
  }
}

// Calls visit(cells, point, is_near) for each table and each image of p. Every thread makes the
// same calls, so that a block can stage tiles in them; unless `is_near`, there is nothing to find.
template <class Visit>
__device__ void for_each_table(const World& world, double time, float3 p, float reach,
                               bool with_walls, Visit visit) {
  const float3 period = world.physics.period;
#pragma unroll 1
  for (unsigned image = 0; image < (kPeriodic ? 8 : 1); ++image) {
    bool exists = true;
    bool is_near = true;
    const auto shifted = [&](unsigned bit, float x, float length) {
      if ((image & bit) == 0) return x;
      exists = exists && length > 0.0F;
      is_near = is_near && fabsf(x) + reach > 0.5F * length;
      return x - copysignf(length, x);
    };
    const float3 point = {shifted(1, p.x, period.x), shifted(2, p.y, period.y),
                          shifted(4, p.z, period.z)};
    if (!exists) continue;

    // The fluid's table, the fixed walls', and then each mover's, which follow that one in memory.
#pragma unroll 1
    for (int table = 0; table < (with_walls ? 2 + world.tank.mover_count : 1); ++table) {
      Cells cells = table == 0 ? world.fluid_cells : world.wall_cells;
      const int cell_count = cells.count.x * cells.count.y * cells.count.z;
      cells.start += max(table - 1, 0) * (cell_count + 1L);
      visit(cells, point - mover_offset(world, table - 2, time), is_near);
    }
    if (kRigidBodies && with_walls)
      for_each_body_table(world, time, point, reach, image == 0, is_near, visit);
  }
}

}  // namespace spillway::kernels
