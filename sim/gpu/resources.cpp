#include "sim/gpu/resources.hpp"
#include "sim/gpu/versions.hpp"

#include <algorithm>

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

std::string register_arithmetic(const Card& card, const Demand& demand) {
  if (demand.registers > card.registers_per_thread) {
    return fmt::format("A thread has at most {} registers on this card, not {}.",
                       card.registers_per_thread, demand.registers);
  }
  if (card.arch <= kFermi || card.arch == 60) {  // their register files are divided differently
    return fmt::format(
        "{} threads of {} registers, after rounding up, need more than the {} "
        "registers of an SM.",
        demand.threads, demand.registers, card.registers_per_sm);
  }
  // An SM's register file is in four quarters, and a block's warps are dealt out among them.
  const std::int64_t warps = divide_up(demand.threads, kWarpSize);
  const std::int64_t allotted_warps = round_up(warps, 4);
  const std::int64_t allotted_registers = round_up(demand.registers, 8);
  return fmt::format(
      "{} threads are {} warps, allotted in fours: {}. {} registers a thread are allotted in "
      "eights: {}. That makes {} x 32 x {} = {} registers, and an SM has {}.",
      demand.threads, warps, allotted_warps, demand.registers, allotted_registers, allotted_warps,
      allotted_registers, allotted_warps * kWarpSize * allotted_registers, card.registers_per_sm);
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

KernelResources resources_of(const Card& card, const Launch& launch, const KernelReport& report) {
  const Demand demand{launch.threads, report.registers, report.shared_bytes + launch.shared_bytes,
                      report.barriers, report.attribute.threads.value_or(0)};
  KernelResources kernel{launch, report, demand, calculate_occupancy(card, demand)};
  if (kernel.occupancy.blocks_per_sm > 0) {
    kernel.sms_used = static_cast<int>(std::min<std::int64_t>(launch.blocks, card.sm_count));
    kernel.waves =
        static_cast<double>(launch.blocks) / (kernel.occupancy.blocks_per_sm * card.sm_count);
  }
  return kernel;
}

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

std::string why_it_cannot_launch(const Card& card, const Demand& demand, Limiter limiter) {
  if (limiter == Limiter::kRegisters) return register_arithmetic(card, demand);
  if (limiter == Limiter::kSharedMemory) {
    return fmt::format("A block can have {} bytes of shared memory on this card, not {}.",
                       card.shared_bytes_per_block, demand.shared_bytes);
  }
  if (demand.most_threads > 0 && demand.threads > demand.most_threads &&
      demand.threads <= card.threads_per_block) {
    return fmt::format("Its __launch_bounds__ promise at most {} threads a block, not {}.",
                       demand.most_threads, demand.threads);
  }
  return fmt::format("A block has from 1 to {} threads on this card, not {}.",
                     card.threads_per_block, demand.threads);
}

}  // namespace spillway::gpu
