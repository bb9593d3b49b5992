// What a plan's kernels ask of a card, whether they fit, and what to do if they do not. Calculated
// from the compiler's report; needs no GPU.
#pragma once

#include <vector>

#include "sim/failure.hpp"
#include "sim/gpu/occupancy.hpp"
#include "sim/gpu/plan.hpp"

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
std::vector<KernelResources> resources_of(const Card& card, const Plan& plan,
                                          const Program& program);

// The failure that the plan's first impossible launch should meet, with its arithmetic and fixes.
Status predict_refusal(const Card& card, const Plan& plan, const Program& program);

// Adds the arithmetic and the fixes to a refusal that really happened. CUDA gives one error for
// several causes, so the cause has to be worked out.
void explain_refusal(const Card& card, const Plan& plan, const Program& program, Failure& failure);

// Why a block cannot launch, in a sentence or two.
std::string why_it_cannot_launch(const Card& card, const Demand& demand, Limiter limiter);

}  // namespace spillway::gpu
