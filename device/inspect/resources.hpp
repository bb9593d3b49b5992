// What a launch asks of a card, and whether it fits. Calculated from the compiler's report; needs
// no GPU.
#pragma once

#include <vector>

#include "base/failure.hpp"
#include "device/compile/ptxas_log.hpp"
#include "device/inspect/occupancy.hpp"
#include "device/runtime/launch.hpp"

namespace spillway::gpu {

struct KernelResources {
  Launch launch;
  KernelReport report;
  Demand demand;
  Occupancy occupancy;
  int sms_used = 0;  // with its blocks spread over as many SMs as possible
  double waves = 0;  // the grid's blocks, over those that the whole card holds at once
};

KernelResources resources_of(const Card& card, const Launch& launch, const KernelReport& report);
// Why a block cannot launch, in a sentence or two.
std::string why_it_cannot_launch(const Card& card, const Demand& demand, Limiter limiter);

}  // namespace spillway::gpu
