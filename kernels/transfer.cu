// These kernels run between steps, when particles are copied to the device or to the host.
#include "particle.cuh"
#include "solids.cuh"

namespace spillway::kernels {

// The host sends densities. Pressures are derived here, to the same bits that a step would give.
extern "C" __global__ void derive_pressure(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;
  world.particles.velocity[i].w = pressure_term(world.physics, world.particles.position[i].w);
}

// Probes need a few thousand particles, a thousand times a second. Only those are sent to the host.
extern "C" __global__ void gather(const World world) {
  const int i = thread_index();
  if (i >= world.fluid_particles().end) return;

  const Particle particle = load(world.particles, i);
  bool wanted = false;
  for (int k = 0; k < world.request.box_count; ++k)
    wanted |= contains(world.request.boxes[k], particle.position, 0.0F);
  if (!wanted) return;
  const int place = atomicAdd(world.request.gathered, 1);
  store(world.spare, place, particle);
  world.spare.id[place] = world.particles.id[i];
}

}  // namespace spillway::kernels
