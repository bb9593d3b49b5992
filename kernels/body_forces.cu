// The water's force on each particle of the free bodies. It is the opposite of what that particle
// does to the water, and the same sums compute it, so momentum is conserved.
//
// The kernel runs just before the water moves. Both the start and the midstep are then in memory,
// and one search serves the viscous forces and the pressure.
#include "warp_search.cuh"

namespace spillway::kernels {

extern "C" __global__ void body_forces(const World world) {
  const WarpTimer timer(world);
  const Parts& parts = *world.parts;
  const int number = thread_index() / kWarpSize;  // a warp for each particle
  const int i = parts.bodies[0].particles.begin + number;
  if (i >= parts.bodies[parts.free_count - 1].particles.end) return;
  if (world.clock->halt != Halt::kNone) return;

  Particle wall = load(world.particles, i);
  wall.is_wall = true;
  const Particle wall_at_midstep = unpack_midstep(world.spare.position[i]);
  const float3 moved = nearest_image(world.physics, wall_at_midstep.position - wall.position);

  float3 sum = {};
  const float reach = world.physics.support + sqrtf(length_squared(moved));
  for_fluid_near(world, wall.position, reach, [&](int j) {
    ForceSum viscous(world, load(world.particles, j), j);
    viscous.add(world, wall);
    PressureSum pressure(world, unpack_midstep(world.spare.position[j]), j);
    pressure.add(world, wall_at_midstep);
    sum = sum - viscous.momentum.sum - pressure.sum;
  });
  TotalOverWarp{}(sum);
  if (lane_index() == 0)
    parts.reactions[number] =
        with_w((parts.particle_mass * world.physics.gradient_scale) * sum, 0.0F);
}

}  // namespace spillway::kernels
