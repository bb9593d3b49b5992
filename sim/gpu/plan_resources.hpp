// What a plan's kernels ask of a card, whether they fit, and what to do if they do not. Calculated
// from the compiler's report; needs no GPU.
#pragma once

#include "device/inspect/inspection.hpp"
#include "sim/gpu/plan.hpp"

namespace spillway::gpu {

std::vector<KernelResources> resources_of(const Card& card, const Plan& plan,
                                          const Program& program);

// The failure that the plan's first impossible launch should meet, with its arithmetic and fixes.
Status predict_refusal(const Card& card, const Plan& plan, const Program& program);

// Adds the arithmetic and the fixes to a refusal that really happened. CUDA gives one error for
// several causes, so the cause has to be worked out.
void explain_refusal(const Card& card, const Plan& plan, const Program& program, Failure& failure);

// Waits for the compiler. Throws Error.
Inspection inspect_plan(const Plan& plan, const Card& card);

}  // namespace spillway::gpu
