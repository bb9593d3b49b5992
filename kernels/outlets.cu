// An outlet that holds a level or a pressure (after Tafuni et al. 2018). It is a hole in the wall,
// and the water in that hole is its buffer. The buffer is a neighbour to the water in the tank,
// like a wall, but it moves. Its particles feel no forces. Instead, each one quickly takes on
//   - the density of the outlet's pressure at its height, and
//   - the outward velocity of the water at its mirror image in the tank's side.
// At the far end of the hole, motion.cuh removes the particle.
//
// This kernel runs after the force kernel, and replaces its results for these particles.
#include "open_boundaries.cuh"
#include "warp_search.cuh"

namespace spillway::kernels {

// The whole warp calls this with the same particle.
__device__ inline void steer_buffer_particle(const World& world, int i) {
  const Physics& physics = world.physics;
  const Particle self = load(world.particles, i);
  const Outlet& outlet = *buffer_at(world, self.position);
  const float depth = dot(outlet.outward, self.position) - outlet.face;
  const float3 mirrored = self.position - (2.0F * depth) * outlet.outward;

  float weights = 0.0F;
  float speeds = 0.0F;
  for_fluid_near(world, mirrored, physics.support, [&](int j) {
    const Particle other = load(world.particles, j);
    const float3 r = nearest_image(physics, mirrored - other.position);
    const float weight = wendland_shape(clamped_one_minus_q(physics, length_squared(r)));
    weights += weight;
    speeds += weight * dot(outlet.outward, other.velocity);
  });
  TotalOverWarp{}(weights);
  TotalOverWarp{}(speeds);
  if (lane_index() != 0) return;

  // The particle's own velocity has a small weight, for where there is no water at that point.
  const float speed = (speeds + 1e-3F * dot(outlet.outward, self.velocity)) / (weights + 1e-3F);
  const float pressure = outlet.least_pressure +
                         fmaxf(dot(outlet.specific_weight, self.position - outlet.on_level), 0.0F);
  const float rate = world.dissipation.fastest_rate;
  const float density_rate = rate * (density_offset_at(physics, pressure) - self.density_offset);
  world.spare.rates[i] = with_w(rate * (speed * outlet.outward - self.velocity), density_rate);
  store_midstep(world, i, at_midstep(world, *world.clock, self, density_rate));
}

// Each thread looks at one particle. The warp then handles those in a buffer, one after another.
extern "C" __global__ void steer_buffers(const World world) {
  const WarpTimer timer(world);
  if (world.clock->halt != Halt::kNone) return;
  const int i = thread_index();
  const bool is_in_buffer = i < world.fluid_particles().end &&
                            buffer_at(world, xyz(world.particles.position[i])) != nullptr;
  for (unsigned lanes = __ballot_sync(kWholeWarp, is_in_buffer); lanes != 0; lanes &= lanes - 1)
    steer_buffer_particle(world, i - lane_index() + __ffs(static_cast<int>(lanes)) - 1);
}

}  // namespace spillway::kernels
