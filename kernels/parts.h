// What the host and the kernels agree on for rigid bodies, inlets, outlets and absorbing zones.
// All of it is in device memory, so a scene without them pays for one pointer in the World.
#pragma once

#include "world.h"

namespace spillway::kernels {

// The kernels for these parts have this block size, whatever the user has chosen.
constexpr int kPartThreads = 128;

// In Wall::mover, the numbers from this one on are those of the rigid bodies.
constexpr int kFirstRigidBody = 4;

struct Matrix {
  float3 x, y, z;  // its columns
};

struct BodyState {
  float4 orientation;  // a unit quaternion, whose real part is w
  float3 position;
  float3 velocity;
  float3 angular_velocity;
  float3 acceleration;
  float3 angular_acceleration;
};

struct ForceAndTorque {
  float3 force;
  float3 torque;
};

// The signed distance to a body's surface, at the nodes of a grid. It is negative inside.
struct DistanceField {
  float3 corner;
  float3 inverse_pitch;
  int3 count;
  const float* values;
};

enum class Drive : unsigned char { kFree, kScripted, kInlet };

// All of it is in the body's own frame.
struct RigidBody {
  Box bounds;  // of its particles
  Cells cells;
  DistanceField distances;
  ParticleRange particles;
  Drive drive;
  int source;  // of a scripted body, its mover; of an inlet, its index
  float3 home;
  float3 axis;  // of a scripted body
  float radius;
  float inverse_mass;  // zero unless it is free, as is the inverse inertia
  Matrix inertia;
  Matrix inverse_inertia;
  float3 free_axes;  // 0 where it is locked, else 1
  float3 free_angles;
  float friction;
};

struct Inlet {
  Box buffer;
  double speed;
  double ramp;
  double pitch;
  float3 direction;
  int body;
  int layer_size;
  const int* first_layer;  // the indices of those wall particles
};

struct Outlet {
  Box buffer;
  Box beyond;
  float3 outward;
  float face;  // dot(outward, x) on the tank's side
  bool holds_pressure;
  float least_pressure;
  float3 specific_weight;
  float3 on_level;
};

struct AbsorbingZone {
  float3 start;
  float3 gradient;  // of the share of the zone that lies behind a point
  float rate;
};

struct Parts {
  const RigidBody* bodies;  // the free ones first
  int body_count;
  int free_count;
  BodyState* states;         // two for each body, and then one more for each; see rigid_body.cuh
  const float2* turns;       // each mover's angle and its rate, beside each motion sample
  float4* reactions;         // for each particle of the free bodies: the water's force on it
  ForceAndTorque* contacts;  // for each free body, one for each solid that it can touch
  float spacing;
  float particle_mass;

  const Inlet* inlets;
  int inlet_count;
  const Outlet* outlets;
  int outlet_count;
  int* free_places;  // for each id: where its particle is in the arrays if it is removed, else -1

  const AbsorbingZone* zones;
  int zone_count;
};

// A free body can touch each rigid body, each mover, and the fixed walls.
__host__ __device__ constexpr int solids_to_touch(int rigid_bodies, int movers) {
  return rigid_bodies + movers + 1;
}

}  // namespace spillway::kernels
