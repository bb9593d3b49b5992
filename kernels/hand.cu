// What the user does to the water with the pointer, which is called the hand. The host launches
// these kernels between steps.
#include "particle.cuh"

namespace spillway::kernels {

// The hand acts on a cylinder around the line of sight. It adds no force. It moves each velocity
// part of the way toward a bounded target, so stirring can never make the water too fast.
extern "C" __global__ void stir(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;

  const Hand& hand = world.request.hand;
  const Particle particle = load(world.particles, i);
  const float3 from_hand = particle.position - hand.point;
  const float3 outward = from_hand - dot(from_hand, hand.sight) * hand.sight;
  const float falloff = 1.0F - length_squared(outward) / (hand.radius * hand.radius);
  if (is_removed(particle.position) || falloff <= 0.0F) return;

  const float softened = sqrtf(length_squared(outward)) + 0.3F * hand.radius;
  const float3 wanted = hand.velocity - (hand.pull / softened) * outward;
  const float3 velocity = particle.velocity + (hand.grip * falloff) * (wanted - particle.velocity);
  world.particles.velocity[i] = with_w(velocity, particle.pressure_term);
}

// A dragged obstacle can trap a few particles in a gap, from which real water would flow out. This
// kernel limits their density and speed, so that the simulation does not diverge.
extern "C" __global__ void calm(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;

  Particle particle = load(world.particles, i);
  const float offset = world.request.most_density_offset;
  const float speed = sqrtf(length_squared(particle.velocity));
  if (fabsf(particle.density_offset) <= offset && speed <= world.request.most_speed) return;

  particle.velocity =
      (world.request.most_speed / fmaxf(speed, world.request.most_speed)) * particle.velocity;
  particle.density_offset = fminf(fmaxf(particle.density_offset, -offset), offset);
  particle.pressure_term = pressure_term(world.physics, particle.density_offset);
  store(world.particles, i, particle);
}

}  // namespace spillway::kernels
