// Contacts of the free bodies with the walls and with each other (after Cundall and Strack 1979).
// One block handles one free body and one other solid.
//
// A particle of the body touches the solid when it is nearer than half a spacing. The overlap then
// acts as a spring with a dashpot, and Coulomb friction resists sliding. The spring is as stiff as
// the time step allows. The force on the body is the mean over all touching particles, weighted by
// their overlaps. So a corner and a whole face are equally stiff.
#include "block_total.cuh"
#include "clearance.cuh"

namespace spillway::kernels {

// One side of a contact. `body` is null for a solid that is not a rigid body.
struct ContactSide {
  const RigidBody* body;
  BodyState state;

  // Its acceleration at that arm, in a direction, for a unit force there in that direction.
  [[nodiscard]] __device__ float inverse_mass_at(float3 arm, float3 direction) const {
    if (body == nullptr) return 0.0F;
    const float3 lever = turned_back(state.orientation, cross(arm, direction));
    return body->inverse_mass + full_dot(lever, body->inverse_inertia * lever);
  }
};

// Whether p is in a fixed wall, or in this mover before its motion. For a body, an outlet is
// closed.
__device__ inline bool is_solid_for_bodies(const World& world, int mover, float3 p) {
  const Tank& tank = world.tank;
  bool is_solid = false;
  if (mover < 0) {
    p = nearest_image(world.physics, p);
    const Box inside = {tank.corner, -1.0F * tank.corner};
    is_solid = touches_solid(tank, p) || (p.z < inside.max.z && !contains(inside, p, 0.0F));
  }
  for (int k = 0; kBodies && k < tank.body_count; ++k)
    is_solid |= tank.bodies[k].mover == mover && is_in_body(world, tank.bodies[k], p);
  return is_solid;
}

// A solid site is half a spacing inside the surface, and an open one half a spacing outside.
__device__ inline Clearance clearance_from_sites(const World& world, int mover, float3 p) {
  const Tank& tank = world.tank;
  const float3 place = times(p - tank.corner, tank.inverse_pitch) - float3{0.5F, 0.5F, 0.5F};
  return interpolated_clearance(place, tank.inverse_pitch, [&](int3 site) {
    const auto centre = [](int k, float inverse) {
      return (static_cast<float>(k) + 0.5F) / inverse;
    };
    const float3 at = tank.corner + float3{centre(site.x, tank.inverse_pitch.x),
                                           centre(site.y, tank.inverse_pitch.y),
                                           centre(site.z, tank.inverse_pitch.z)};
    return (is_solid_for_bodies(world, mover, at) ? -0.5F : 0.5F) * world.parts->spacing;
  });
}

__device__ inline float3 contact_force(const World& world, const ContactSide& self,
                                       const ContactSide& other, float3 arm, float overlap,
                                       float3 normal) {
  const float3 other_arm =
      nearest_image(world.physics, self.state.position + arm - other.state.position);
  const auto inverse_mass = [&](float3 direction) {
    return self.inverse_mass_at(arm, direction) + other.inverse_mass_at(other_arm, direction);
  };
  // The spring turns 0.6 radians in the longest step. The dashpot takes half of the speed in it.
  const float rate = 1.0F / world.longest_step;
  const float3 velocity = velocity_at(self.state, arm) - velocity_at(other.state, other_arm);
  const float separation = dot(velocity, normal);
  const float normal_force =
      fmaxf(rate * (0.36F * rate * overlap - 0.5F * separation), 0.0F) / inverse_mass(normal);
  // The friction is also limited by a dashpot, or it would turn a slow slide back and forth.
  const float3 sliding = velocity - separation * normal;
  const float speed = fmaxf(sqrtf(length_squared(sliding)), 1e-9F);
  const float drag = fminf(self.body->friction * normal_force / speed,
                           0.5F * rate / inverse_mass((1.0F / speed) * sliding));
  return normal_force * normal - drag * sliding;
}

extern "C" __global__ void body_contacts(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const Parts& parts = *world.parts;
  const int solids = solids_to_touch(parts.body_count, world.tank.mover_count);
  const int index = static_cast<int>(blockIdx.x) / solids;
  const int solid = static_cast<int>(blockIdx.x) % solids;
  const int mover =
      solid - parts.body_count - 1;  // -1 is the fixed walls, and less is a rigid body
  const double time = time_at(Stage::kMidstep, *world.clock);

  const ContactSide self = {&parts.bodies[index], state_at(world, index, time)};
  ContactSide other = {};
  if (mover < -1) other = {&parts.bodies[solid], state_at(world, solid, time)};
  if (mover >= 0) other.state.velocity = mover_velocity(world, mover, time);

  ForceAndTorque sum = {};
  float weights = 0.0F;
  const ParticleRange particles = solid == index ? ParticleRange{} : self.body->particles;
  for (int i = particles.begin + static_cast<int>(threadIdx.x); i < particles.end;
       i += kPartThreads) {
    const float3 arm =
        turned(self.state.orientation, world.walls[i - world.wall_particles().begin].rest);
    const float3 p = self.state.position + arm;
    const Clearance found =
        mover < -1 ? clearance_from_body(world, *other.body, other.state, p)
                   : clearance_from_sites(world, mover, p - mover_offset(world, mover, time));
    // Not quite half a spacing, or rounding would decide whether a body that starts there touches.
    const float overlap = 0.4999F * parts.spacing - found.distance;
    if (overlap <= 0.0F || length_squared(found.normal) == 0.0F) continue;
    add_force(sum, arm, overlap * contact_force(world, self, other, arm, overlap, found.normal));
    weights += overlap;
  }
  sum = total_over_block(sum);
  weights = total_over_block(weights);
  // Two free bodies each test the other, so each test gives half of the force.
  const float scale = weights > 0.0F ? (solid < parts.free_count ? 0.5F : 1.0F) / weights : 0.0F;
  if (threadIdx.x == 0) parts.contacts[blockIdx.x] = {scale * sum.force, scale * sum.torque};
}

}  // namespace spillway::kernels
