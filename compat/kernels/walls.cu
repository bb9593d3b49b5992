// Puts the moving obstacles' particles where they are at the clock's time. It runs last in a step,
// so that the next step's search finds them there. Running it twice does no harm.
#include "cap.cuh"
#include "moving.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

extern "C" __global__ void REGISTER_CAP move_walls(const World world) {
  const WarpTimer timer(world);
  const int i = world.fluid_count + thread_index();
  if (i >= world.total_count) return;

  const Wall& wall = world.walls[i - world.fluid_count];
  if (wall.mover < 0) return;
  world.particles.position[i] =
      with_w(wall.rest + mover_offset(world, wall.mover, world.clock->time), 0.0F);
}

}  // namespace spillway::kernels
