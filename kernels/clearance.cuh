// How far a point is from a solid's surface, and in which direction it gets away fastest.
#pragma once

#include "images.cuh"

namespace spillway::kernels {

struct Clearance {
  float distance = kFarAway;  // negative inside the solid
  float3 normal = {};         // zero where the distance has no slope
};

// Trilinear interpolation between the distances at the nodes of a grid. `place` counts in nodes.
template <class DistanceAt>
__device__ Clearance interpolated_clearance(float3 place, float3 inverse_pitch,
                                            DistanceAt distance_at) {
  const int3 low = {__float2int_rd(place.x), kIs3d ? __float2int_rd(place.y) : 0,
                    __float2int_rd(place.z)};
  const float3 share = {place.x - static_cast<float>(low.x),
                        kIs3d ? place.y - static_cast<float>(low.y) : 0.0F,
                        place.z - static_cast<float>(low.z)};
  const auto weight = [](int step, float s) { return step == 1 ? s : 1.0F - s; };
  const auto sign = [](int step) { return step == 1 ? 1.0F : -1.0F; };
  Clearance sum = {0.0F};
#pragma unroll 1
  for (int k = 0; k < (kIs3d ? 8 : 4); ++k) {
    const int3 step = {k % 2, k / 4, k / 2 % 2};
    const float3 w = {weight(step.x, share.x), weight(step.y, share.y), weight(step.z, share.z)};
    const float value = distance_at(int3{low.x + step.x, low.y + step.y, low.z + step.z});
    sum.distance += w.x * w.y * w.z * value;
    sum.normal = sum.normal + value * float3{sign(step.x) * w.y * w.z,
                                             kIs3d ? sign(step.y) * w.x * w.z : 0.0F,
                                             sign(step.z) * w.x * w.y};
  }
  const float3 gradient = times(sum.normal, inverse_pitch);
  const float slope = sqrtf(length_squared(gradient));
  return {sum.distance, (slope > 1e-3F ? 1.0F / slope : 0.0F) * gradient};
}

__device__ inline Clearance clearance_from_body(const World& world, const RigidBody& body,
                                                const BodyState& state, float3 p) {
  float3 arm = p - state.position;
  if (body.drive == Drive::kFree) arm = nearest_image(world.physics, arm);
  const float reach = body.radius + 4.0F * world.parts->spacing;
  if (body.drive == Drive::kInlet || length_squared(arm) > reach * reach) return {};

  const DistanceField& field = body.distances;
  const float3 place =
      times(turned_back(state.orientation, arm) - field.corner, field.inverse_pitch);
  const auto is_within = [](float x, int nodes) {
    return x >= 0.0F && x < static_cast<float>(nodes - 1);
  };
  if (!is_within(place.x, field.count.x) || !is_within(place.z, field.count.z) ||
      (kIs3d && !is_within(place.y, field.count.y)))
    return {};
  const Clearance own = interpolated_clearance(place, field.inverse_pitch, [&](int3 node) {
    return field.values[(node.z * field.count.y + node.y) * field.count.x + node.x];
  });
  return {own.distance, turned(state.orientation, own.normal)};
}

// Wall pressure stops nearly all water, but not a single fast particle. If its move would end in a
// rigid body, it stops moving into the body, and goes toward the surface. Returns whether it did.
__device__ inline bool keep_out_of_bodies(const World& world, float3& target, float3& velocity) {
  bool was_inside = false;
#pragma unroll 1
  for (int k = 0; k < world.parts->body_count; ++k) {
    const BodyState& state = end_state(world, k);
    const Clearance found = clearance_from_body(world, world.parts->bodies[k], state, target);
    if (found.distance >= 0.0F) continue;
    was_inside = true;
    const float3 of_surface =
        velocity_at(state, nearest_image(world.physics, target - state.position));
    velocity = velocity + fmaxf(dot(of_surface - velocity, found.normal), 0.0F) * found.normal;
    const float stride = fminf(-found.distance, 0.1F * world.parts->spacing);
    target = nearest_image(world.physics, target + stride * found.normal);
  }
  return was_inside;
}

}  // namespace spillway::kernels
