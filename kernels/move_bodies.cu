// Finds the state of each rigid body at the end of the step. One block handles one body: its
// threads add up the forces, and then one thread integrates. The scheme is the water's leapfrog.
#include "block_total.cuh"
#include "open_boundaries.cuh"

namespace spillway::kernels {

// Solves m x = b, by Cramer's rule.
__device__ inline float3 solved(const Matrix& m, float3 b) {
  const float determinant = full_dot(m.x, cross(m.y, m.z));
  return (1.0F / determinant) * float3{full_dot(b, cross(m.y, m.z)), full_dot(m.x, cross(b, m.z)),
                                       full_dot(m.x, cross(m.y, b))};
}

// Euler's equations, I alpha = torque - omega x I omega, as seen from a tank that may turn. A lock
// takes up the torque about its axis.
__device__ inline float3 angular_acceleration(const World& world, const RigidBody& body, float4 q,
                                              float3 omega, float3 torque) {
  // Dividing by one of the moments keeps the determinant of a small body within a float's range.
  const float scale = 1.0F / body.inertia.y.y;
  const auto inertia = [&](float3 v) {
    return scale * turned(q, body.inertia * turned_back(q, v));
  };
  torque = scale * torque;
  if constexpr (kMovingTank) {
    const double time = time_at(Stage::kMidstep, *world.clock);
    const float3 of_tank = tank_angular_velocity(world, time);
    const float3 rate =
        at_time(world.motion, time, [](const MotionSample& m) { return m.angular_acceleration; });
    torque = torque - inertia(rate + cross(of_tank, omega));
    omega = omega + of_tank;
  }
  const auto column = [&](float3 axis) {
    return full_dot(axis, body.free_angles) > 0.0F ? times(body.free_angles, inertia(axis)) : axis;
  };
  return solved({column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})},
                times(body.free_angles, torque - cross(omega, inertia(omega))));
}

__device__ inline BodyState after_forces(const World& world, const RigidBody& body,
                                         const BodyState& start, const ForceAndTorque& load) {
  const float dt = world.clock->dt;
  const BodyState midstep = coasted(start, 0.5F * dt);
  float4 rates = with_w(world.physics.gravity + body.inverse_mass * load.force, 0.0F);
  if constexpr (kMovingTank) {
    add_tank_motion(world, time_at(Stage::kMidstep, *world.clock), midstep.position,
                    start.velocity + (0.5F * dt) * start.acceleration, rates);
  }
  const float3 a = times(body.free_axes, xyz(rates));
  // The second round has omega at the midstep. Otherwise a spinning body would gain energy.
  float3 alpha = {};
  for (int round = 0; round < 2; ++round) {
    alpha = angular_acceleration(world, body, midstep.orientation,
                                 start.angular_velocity + (0.5F * dt) * alpha, load.torque);
  }
  const BodyState moved =
      coasted({start.orientation, start.position, start.velocity + (0.5F * dt) * a,
               start.angular_velocity + (0.5F * dt) * alpha},
              dt);
  return {moved.orientation,
          nearest_image(world.physics, moved.position),
          start.velocity + dt * a,
          start.angular_velocity + dt * alpha,
          a,
          alpha};
}

// Every thread of the block must call this.
__device__ inline ForceAndTorque total_load(const World& world, int index) {
  const Parts& parts = *world.parts;
  const double time = time_at(Stage::kMidstep, *world.clock);
  const BodyState state = state_at(world, index, time);
  const int thread = static_cast<int>(threadIdx.x);
  const ParticleRange particles = parts.bodies[index].particles;
  ForceAndTorque sum = {};
  for (int i = particles.begin + thread; i < particles.end; i += kPartThreads) {
    const float3 arm =
        turned(state.orientation, world.walls[i - world.wall_particles().begin].rest);
    add_force(sum, arm, xyz(parts.reactions[i - parts.bodies[0].particles.begin]));
  }
  // There are fewer solids than threads.
  const int solids = solids_to_touch(parts.body_count, world.tank.mover_count);
  if (thread < solids) {
    const ForceAndTorque own = parts.contacts[index * solids + thread];
    sum = {sum.force + own.force, sum.torque + own.torque};
  }
  if (thread < parts.free_count) {  // the opposite of what that body got from this one
    const ForceAndTorque theirs = parts.contacts[thread * solids + index];
    const float3 between = state_at(world, thread, time).position - state.position;
    add_force(sum, nearest_image(world.physics, between), -1.0F * theirs.force);
    sum.torque = sum.torque - theirs.torque;
  }
  return total_over_block(sum);
}

__device__ inline BodyState scripted_state(const World& world, const RigidBody& body, double time) {
  const float3 turn = interpolated(world.motion, time, [&](int k) {
    const float2 sample = world.parts->turns[k * kFirstRigidBody + body.source];
    return float3{sample.x, sample.y, 0.0F};
  });
  // With fast math, sinf() is too coarse for a long paddle, so this is in double precision.
  const double half_angle = 0.5 * turn.x;
  const float3 axis = static_cast<float>(sin(half_angle)) * body.axis;
  return {{axis.x, axis.y, axis.z, static_cast<float>(cos(half_angle))},
          body.home + mover_offset(world, body.source, time),
          mover_velocity(world, body.source, time),
          turn.y * body.axis};
}

__device__ inline BodyState inlet_state(const Inlet& inlet, float3 home, double time) {
  const double offset = distance_at(inlet, time) - layers_at(inlet, time) * inlet.pitch;
  return {{0.0F, 0.0F, 0.0F, 1.0F},
          home + static_cast<float>(offset) * inlet.direction,
          static_cast<float>(speed_at(inlet, time)) * inlet.direction};
}

// The state of a body that forces do not move. It is not inlined, so that both kernels below round
// alike. A resumed run then has the same bits as one that never stopped.
__device__ __noinline__ BodyState driven_state(const World& world, const RigidBody& body,
                                               double time) {
  if (body.drive == Drive::kScripted) return scripted_state(world, body, time);
  return inlet_state(world.parts->inlets[body.source], body.home, time);
}

// The host launches this when it has set the clock.
extern "C" __global__ void place_driven_bodies(const World world) {
  const int index = static_cast<int>(blockIdx.x);
  const RigidBody& body = world.parts->bodies[index];
  if (body.drive != Drive::kFree)
    start_state(world, index) = driven_state(world, body, world.clock->time);
}

extern "C" __global__ void move_bodies(const World world) {
  const WarpTimer timer(world);
  Clock& clock = *world.clock;
  if (clock.halt != Halt::kNone) return;
  const int index = static_cast<int>(blockIdx.x);
  const RigidBody& body = world.parts->bodies[index];
  const ForceAndTorque load =
      body.drive == Drive::kFree ? total_load(world, index) : ForceAndTorque{};
  if (threadIdx.x != 0) return;

  BodyState state = body.drive == Drive::kFree
                        ? after_forces(world, body, start_state(world, index), load)
                        : driven_state(world, body, clock.time + clock.dt);
  if (!(top_speed(body, state) < world.physics.speed_limit)) {
    atomicOr(&clock.diverged, 1);
    state = start_state(world, index);
  }
  end_state(world, index) = state;
}

}  // namespace spillway::kernels
