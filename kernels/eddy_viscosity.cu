// Turbulence over a rough bed. Eddies that are smaller than a particle mix the slow water at the
// bed with the fast water above. They act like a viscosity (Nezu and Rodi 1986):
//     nu = kappa u* z d / (z + d),     with u* = kappa |v| / ln(30 z / roughness)
// z is the height above the bed, and d is the depth below the surface, which the density tells.
// In a jet through the air, d and so nu are zero.
//
// The force kernel needs nu of every neighbour, and does not need the pressure. So this kernel
// stores nu where the pressure was, and a neighbour still costs two loads. It runs after the walls
// have read the pressure, and the end of the step stores the pressure again.
#include "cap.cuh"
#include "solids.cuh"
#include "timeline.cuh"

namespace spillway::kernels {

constexpr float kKarman = 0.41F;

// The top of the highest fixed solid under p.
__device__ inline float bed_under(const World& world, float3 p) {
  const Tank& tank = world.tank;
  float bed = tank.corner.z;
  for (int k = 0; k < tank.solid_count; ++k) {
    const Box box = tank.solids[k];
    if (box.max.z <= p.z && contains(box, {p.x, p.y, box.min.z}, 0.0F)) bed = fmaxf(bed, box.max.z);
  }
  for (int k = 0; kBodies && k < tank.body_count; ++k) {
    if (tank.bodies[k].mover >= 0) continue;
    for_each_run(world, tank.bodies[k], p, [&](int2 run, int z) {
      if (run.y <= z)
        bed = fmaxf(bed, tank.corner.z + static_cast<float>(run.y) / tank.inverse_pitch.z);
    });
  }
  return bed;
}

extern "C" __global__ void REGISTER_CAP eddy_viscosity(const World world) {
  const WarpTimer timer(world);
  const int i = thread_index();
  if (i >= world.fluid_particles().end || world.clock->halt != Halt::kNone) return;
  const Particle particle = load(world.particles, i);
  if (is_removed(particle.position)) return;

  const float z = particle.position.z - bed_under(world, particle.position);
  const float d = particle.density_offset / -world.physics.still_water_gradient.z;
  const float logarithm = logf(fmaxf(30.0F * z * world.dissipation.inverse_roughness, 3.0F));
  const float shear_velocity = kKarman * sqrtf(length_squared(particle.velocity)) / logarithm;
  const float nu = z > 0.0F && d > 0.0F ? kKarman * shear_velocity * z * d / (z + d) : 0.0F;
  world.particles.velocity[i].w = fminf(nu, world.dissipation.most_eddy_viscosity);
}

}  // namespace spillway::kernels
