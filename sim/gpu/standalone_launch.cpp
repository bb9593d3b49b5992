#include "sim/gpu/standalone_launch.hpp"

#include <array>

namespace spillway::gpu {

Status launch_standalone(Launcher& launcher, const Module& module, const Launch& launch,
                         const Model& model, kernels::World world, Timings* timings) {
  auto m = static_cast<float>(model.mass);
  auto c = static_cast<float>(model.sound_speed);
  auto sigma = static_cast<float>(model.kernel_sigma());
  auto alpha = static_cast<float>(model.artificial_viscosity);
  auto delta = static_cast<float>(model.density_diffusion);
  // CUDA takes the address of each argument, in the order of the kernel's parameters.
  if (launch.kernel.starts_with("pressure_force")) {
    auto arguments = std::to_array<void*>(
        {static_cast<void*>(&world.spare.position), static_cast<void*>(&world.spare.rates),
         &world.fluid_count, &world.total_count, &m, &world.physics.smoothing_length, &sigma});
    return launcher.launch_with(module, launch, arguments, timings);
  }
  auto arguments = std::to_array<void*>(
      {static_cast<void*>(&world.particles.position), static_cast<void*>(&world.particles.velocity),
       static_cast<void*>(&world.spare.rates), &world.fluid_count, &world.total_count,
       &world.physics.gravity, &m, &world.physics.rest_density, &c, &world.physics.smoothing_length,
       &sigma, &alpha, &delta});
  return launcher.launch_with(module, launch, arguments, timings);
}

}  // namespace spillway::gpu
