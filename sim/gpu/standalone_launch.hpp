// Launches a kernel that has the arguments of one in kernels/first.cu.
#pragma once

#include "device/runtime/launcher.hpp"
#include "kernels/world.h"
#include "sim/scene/model.hpp"

namespace spillway::gpu {

[[nodiscard]] Status launch_standalone(Launcher& launcher, const Module& module,
                                       const Launch& launch, const Model& model,
                                       kernels::World world, Timings* timings);

}  // namespace spillway::gpu
