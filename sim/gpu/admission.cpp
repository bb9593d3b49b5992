#include "sim/gpu/admission.hpp"

#include <algorithm>

#include "device/inspect/occupancy.hpp"
#include "sim/gpu/rung_choice.hpp"
#include "sim/gpu/sizes.hpp"
#include "sim/host_memory.hpp"

namespace spillway::gpu {
namespace {

// Windows resets a display's GPU after 2 s in one kernel; the estimate below may be half the truth.
constexpr double kLongestKernelSeconds = 1;

// How many times slower -G or a tight register cap makes the kernel. The factors are those that
// lessons 8 and 6 measure for a step with lists on an H100. They are meant to err on the slow side.
double slowdown(const Plan& plan, const Card& card) {
  constexpr double kUnoptimised = 200;
  constexpr double kWhenHalfSpills = 15;
  if (plan.asked.debug) return kUnoptimised;
  // The plain kernel takes about 40 registers, and each further neighbour of a batch about 7.
  const int wanted = 40 + 7 * (plan.asked.neighbor_batch - 1);
  int allowed = std::min(plan.asked.max_registers.value_or(255), 255);
  // Launch bounds are a cap too: the block's registers must fit in an SM.
  if (const auto threads = plan.variant.attribute.threads)
    allowed = std::min(allowed, card.registers_per_sm / *threads);
  const double spilled_share = std::max(0.0, 1 - static_cast<double>(allowed) / wanted);
  return 1 + 2 * spilled_share * (kWhenHalfSpills - 1);
}

// From the instructions issued: about 40 a pair, by four schedulers an SM, a warp at a time.
double all_pairs_seconds(const Model& model, const Plan& plan, const Device& device) {
  const Launch& launch = plan.force_launch();
  const auto warps = static_cast<double>(launch.blocks * divide_up(launch.threads, kWarpSize));
  const double turns = std::max(1.0, warps / (4.0 * device.card.sm_count));
  // Over PCIe, waiting for memory takes far longer than the arithmetic.
  const double cycles_a_pair = plan.chosen.memory == Memory::kZeroCopy ? 400 : 40;
  return turns * static_cast<double>(model.total_count()) * cycles_a_pair *
         slowdown(plan, device.card) / device.clock_hz;
}

Fix with_neighbors(const Plan& plan, Neighbors neighbors) {
  return search_fix(fmt::format("use {} neighbours", name(neighbors)), plan.asked, neighbors);
}

void require_short_kernels(const Model& model, const Plan& plan, const Device& device) {
  if (plan.chosen.neighbors != Neighbors::kAllPairs || plan.asked.allow_long_kernels) return;
  if (device.is_virtual) return;                                // it has no watchdog
  if (plan.block_size > device.card.threads_per_block) return;  // CUDA will refuse it first
  const double seconds = all_pairs_seconds(model, plan, device);
  if (seconds <= kLongestKernelSeconds) return;

  Failure failure{
      Cause::kBadInput,
      fmt::format("All pairs of {} particles would keep one kernel running for about {:.2g} s "
                  "(calculated). A display's watchdog resets the GPU after as little as 2 s; this "
                  "GPU {}.",
                  model.total_count(), seconds, device.has_watchdog ? "has one" : "has none")};
  failure.fixes.push_back(with_neighbors(plan, Neighbors::kAuto));
  if (!device.has_watchdog) {
    failure.fixes.push_back({"run it anyway", "--allow-long-kernels", plan.asked});
    failure.fixes.back().settings.allow_long_kernels = true;
  }
  throw Error(failure);
}

void require_room(const Model& model, const Plan& plan, double available_bytes) {
  const double needed = device_bytes_for(model, plan.variant.rung, plan.chosen.memory);
  if (needed <= available_bytes) return;
  Failure failure{Cause::kBadInput, too_large_message(model, needed, available_bytes, "GPU")};
  if (device_bytes_needed(model, Neighbors::kGrid, plan.chosen.memory) <= available_bytes) {
    failure.fixes.push_back(with_neighbors(plan, Neighbors::kGrid));
  }
  throw Error(failure);
}

}  // namespace

void require_admissible(const Model& model, const Plan& plan, const Device& device,
                        double available_bytes) {
  require_room(model, plan, available_bytes);
  require_short_kernels(model, plan, device);
  if (plan.chosen.memory == Memory::kTexture && model.total_count() >= device.texture_elements) {
    throw bad_input(
        "A texture on this card holds at most {} elements, and there are {} particles. "
        "Use --memory global.",
        device.texture_elements, model.total_count());
  }
}

double most_particles_on_device() {
  // For a fluid particle, with its share of walls, and copies for the picture and a snapshot.
  constexpr double kBytes = 200;
  return 0.85 * static_cast<double>(require_device().memory_bytes) / kBytes;
}

}  // namespace spillway::gpu
