// A rigid body is a set of wall particles that move and turn together. It is a free body, an
// obstacle that turns, or the wall of an inlet.
//
// Its particles are sorted into cells once, in the body's own frame. Turning changes no distances,
// so a search among them only has to take its point into that frame first.
#pragma once

#include "parts.h"
#include "vector.cuh"

namespace spillway::kernels {

// A step reads the state of its start, and writes the state of its end. Even steps start from the
// first of a body's two states and odd steps from the second, so nothing has to be copied.
__device__ inline BodyState& start_state(const World& world, int body) {
  return world.parts->states[2 * body + static_cast<int>(world.clock->step & 1)];
}

__device__ inline BodyState& end_state(const World& world, int body) {
  return world.parts->states[2 * body + 1 - static_cast<int>(world.clock->step & 1)];
}

// A checkpoint needs these, to build the same lists again.
__device__ inline void remember_bodies_at_build(const World& world) {
  const Parts& parts = *world.parts;
  for (int body = 0; body < parts.free_count; ++body)
    parts.states[2 * parts.body_count + body] = start_state(world, body);
}

// From the body's frame to the tank's, with the quaternion q.
__device__ inline float3 turned(float4 q, float3 v) {
  const float3 axis = {q.x, q.y, q.z};
  const float3 twice = 2.0F * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

__device__ inline float3 turned_back(float4 q, float3 v) {
  return turned({q.x, q.y, q.z, -q.w}, v);
}

// dot() leaves out y in 2D, where every angular velocity points along y.
__device__ inline float full_dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__device__ inline float3 operator*(const Matrix& m, float3 v) {
  return v.x * m.x + v.y * m.y + v.z * m.z;
}

// The state after so many seconds at its present velocities. dq/dt = (omega, 0) q / 2.
__device__ inline BodyState coasted(BodyState state, float seconds) {
  if (seconds == 0.0F) return state;
  const float3 half = (0.5F * seconds) * state.angular_velocity;
  const float4 q = state.orientation;
  const float3 axis = {q.x, q.y, q.z};
  const float3 v = axis + q.w * half + cross(half, axis);
  const float w = q.w - full_dot(half, axis);
  const float scale = rsqrtf(full_dot(v, v) + w * w);
  state.orientation = {scale * v.x, scale * v.y, scale * v.z, scale * w};
  state.position = state.position + seconds * state.velocity;
  return state;
}

// At a time within this step.
__device__ inline BodyState state_at(const World& world, int body, double time) {
  return coasted(start_state(world, body), static_cast<float>(time - world.clock->time));
}

__device__ inline float3 velocity_at(const BodyState& state, float3 arm) {
  return state.velocity + cross(state.angular_velocity, arm);
}

// No point of a body is faster than this.
__device__ inline float top_speed(const RigidBody& body, const BodyState& state) {
  return sqrtf(length_squared(state.velocity)) +
         body.radius * sqrtf(full_dot(state.angular_velocity, state.angular_velocity));
}

// The fastest of all rigid bodies, in the state that state_of(body) gives.
template <class StateOf>
__device__ float top_speed_of_bodies(const World& world, StateOf state_of) {
  float speed = 0.0F;
  for (int k = 0; kRigidBodies && k < world.parts->body_count; ++k)
    speed = fmaxf(speed, top_speed(world.parts->bodies[k], state_of(world, k)));
  return speed;
}

}  // namespace spillway::kernels
