#include "sim/gpu/plan_resources.hpp"

#include <algorithm>

#include "device/runtime/versions.hpp"

namespace spillway::gpu {

namespace {

bool fits(const Card& card, const Demand& demand) {
  return calculate_occupancy(card, demand).blocks_per_sm > 0;
}

// The largest block of whole warps that suits every kernel. Tiles shrink with the block, and at
// 1,024 threads none needs as much shared memory as any card allows.
Fix smaller_block(const Card& card, const Plan& plan, std::span<const KernelResources> kernels) {
  const auto suits_all = [&](int threads) {
    return std::ranges::all_of(kernels, [&](const KernelResources& kernel) {
      return fits(card, {threads, kernel.demand.registers});
    });
  };
  int threads = std::clamp(plan.block_size / kWarpSize * kWarpSize, 128, card.threads_per_block);
  while (threads > kWarpSize && !suits_all(threads)) threads -= kWarpSize;

  Settings settings = plan.asked;
  settings.block_size = threads;
  return {fmt::format("use {} threads", threads), fmt::format("--block-size {}", threads),
          settings};
}

Fix register_cap(const Card& card, const Plan& plan) {
  const int cap = most_registers_for(card, {plan.block_size}, 1);

  Settings settings = plan.asked;
  settings.max_registers = cap;
  return {fmt::format("cap at {}", cap), fmt::format("--max-registers {}", cap), settings};
}

// The first kernel that cannot launch, among those with the given name if there is one.
Status first_misfit(const Card& card, const Plan& plan, const Program& program,
                    std::string_view only_kernel) {
  const std::vector<KernelResources> kernels = resources_of(card, plan, program);
  for (const KernelResources& kernel : kernels) {
    if (kernel.occupancy.blocks_per_sm > 0) continue;
    if (!only_kernel.empty() && kernel.launch.kernel != only_kernel) continue;

    const Limiter limiter = kernel.occupancy.limiter;
    Failure failure{Cause::kGpuRefused, why_it_cannot_launch(card, kernel.demand, limiter),
                    "cudaErrorInvalidValue", kernel.launch.kernel};
    if (limiter == Limiter::kBlockSize) failure.cuda_error = kBlockSizeError;
    if (limiter == Limiter::kRegisters) {
      failure.cuda_error = "cudaErrorLaunchOutOfResources";
      failure.fixes.push_back(register_cap(card, plan));
    }
    if (limiter == Limiter::kSharedMemory) {
      failure.fixes.push_back({"drop the extra shared memory", "--extra-shared 0", plan.asked});
      failure.fixes.back().settings.extra_shared_bytes = 0;
    } else {
      failure.fixes.push_back(smaller_block(card, plan, kernels));
    }
    return failure;
  }
  return {};
}

}  // namespace

std::vector<KernelResources> resources_of(const Card& card, const Plan& plan,
                                          const Program& program) {
  std::vector<KernelResources> kernels;
  for (const Launch& launch : plan.launches()) {
    kernels.push_back(resources_of(card, launch, program.kernel(launch.kernel)));
  }
  return kernels;
}

Status predict_refusal(const Card& card, const Plan& plan, const Program& program) {
  Status misfit = first_misfit(card, plan, program, "");
  if (misfit) {
    misfit->message = fmt::format("The {} would refuse to launch {}. {}", card.name, misfit->kernel,
                                  misfit->message);
  }
  return misfit;
}

void explain_refusal(const Card& card, const Plan& plan, const Program& program, Failure& failure) {
  if (failure.kernel.empty()) return;
  if (const Status misfit = first_misfit(card, plan, program, failure.kernel)) {
    failure.message += " " + misfit->message;
    failure.fixes = misfit->fixes;
  }
}

Inspection inspect_plan(const Plan& plan, const Card& card) {
  Inspection inspection{card, request_program(plan.variant).get(), {}};
  for (const Launch& launch : plan.launches()) {
    inspection.add(launch, inspection.program->kernel(launch.kernel));
    // The solver opts in by itself. Kernels with a block size of their own leave the user nothing
    // to act on.
    std::erase_if(inspection.kernels.back().advice, [&](const Advice& advice) {
      return advice.kind == "shared_opt_in" ||
             (launch.threads != plan.block_size && advice.kind != "spills");
    });
  }
  return inspection;
}

}  // namespace spillway::gpu
