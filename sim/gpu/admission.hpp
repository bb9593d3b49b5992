// Plans that are refused before anything is allocated or launched.
#pragma once

#include "device/runtime/device.hpp"
#include "sim/gpu/plan.hpp"

namespace spillway::gpu {

// Throws Error, with the cause and the way out, if the plan would not fit in `available_bytes` of
// the device's memory, or would run one kernel for long enough to trip a display's watchdog.
void require_admissible(const Model& model, const Plan& plan, const Device& device,
                        double available_bytes);

// Roughly the most fluid particles that fit in the memory of this machine's GPU. Throws Error.
double most_particles_on_device();

}  // namespace spillway::gpu
