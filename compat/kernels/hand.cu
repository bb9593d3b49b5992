// The user's hand in the water. These are no part of a step: the host launches them in between.
#include "particle.cuh"

namespace spillway::kernels {

// The hand reaches along the whole line of sight. It draws each velocity part of the way toward a
// bounded one, instead of adding a force, so no amount of stirring can make the water too fast.
extern "C" __global__ void stir(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_count) return;

  const Hand& hand = world.request.hand;
  const Particle particle = load(world.particles, i);
  const float3 from_hand = particle.position - hand.point;
  const float3 outward = from_hand - dot(from_hand, hand.sight) * hand.sight;
  const float near = 1.0F - length_squared(outward) / (hand.radius * hand.radius);
  if (is_removed(particle.position) || near <= 0.0F) return;

  const float softened = sqrtf(length_squared(outward)) + 0.3F * hand.radius;
  const float3 wanted = hand.velocity - (hand.pull / softened) * outward;
  const float3 velocity = particle.velocity + (hand.grip * near) * (wanted - particle.velocity);
  world.particles.velocity[i] = with_w(velocity, particle.pressure_term);
}

// A dragged obstacle can pinch a few particles in a crack, where real water would seep away. This
// takes from them what would soon blow the simulation up.
extern "C" __global__ void calm(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_count) return;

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
