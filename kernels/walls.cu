// Puts the particles of moving obstacles and rigid bodies where they are at the clock's time. It
// runs last in a step, so that the next step's search finds them there. Running it twice does no
// harm.
#include "cap.cuh"
#include "images.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

extern "C" __global__ void REGISTER_CAP move_walls(const World world) {
  const WarpTimer timer(world);
  const ParticleRange walls = world.wall_particles();
  const int i = walls.begin + thread_index();
  if (i >= walls.end) return;

  const Wall& wall = world.walls[i - walls.begin];
  if (wall.mover < 0) return;
  float3 position = wall.rest;
  if (kRigidBodies && wall.mover >= kFirstRigidBody) {
    const BodyState& state = start_state(world, wall.mover - kFirstRigidBody);
    position = nearest_image(world.physics, state.position + turned(state.orientation, position));
  } else {
    position = position + mover_offset(world, wall.mover, world.clock->time);
  }
  world.particles.position[i] = with_w(position, 0.0F);
  // With lists, no other kernel writes the midstep of a wall particle that is far from the water.
  if constexpr (kLeapfrog) world.spare.position[i] = with_w(position, 0.0F);
}

}  // namespace spillway::kernels
