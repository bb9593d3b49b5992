#include "sim/gpu/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <array>
#include <limits>

#include "sim/failure.hpp"

namespace spillway::gpu {
namespace {

// The blocks that each resource alone would allow, in the order of Limiter.
using Limits = std::array<std::int64_t, 4>;
constexpr std::int64_t kUnlimited = std::numeric_limits<int>::max();

Limits limits_from_toolkit(const Card& card, const Demand& demand) {
  cudaOccDeviceProp device;
  device.computeMajor = card.arch / 10;
  device.computeMinor = card.arch % 10;
  device.maxThreadsPerBlock = card.threads_per_block;
  device.maxThreadsPerMultiprocessor = card.threads_per_sm;
  device.regsPerBlock = card.registers_per_sm;
  device.regsPerMultiprocessor = card.registers_per_sm;
  device.warpSize = kWarpSize;
  device.sharedMemPerBlock = kSharedBytesWithoutOptIn;
  device.sharedMemPerMultiprocessor = card.shared_bytes_per_sm;
  device.numSms = card.sm_count;
  device.sharedMemPerBlockOptin = card.shared_bytes_per_block;
  device.reservedSharedMemPerBlock = card.reserved_shared_bytes;

  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = card.threads_per_block;
  kernel.numRegs = demand.registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = card.shared_bytes_per_block;
  kernel.numBlockBarriers = demand.barriers;

  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, demand.threads,
                                              demand.shared_bytes) != CUDA_OCC_SUCCESS) {
    throw bad_input("This CUDA toolkit cannot calculate occupancy for {}.", card.arch_name());
  }
  return {result.blockLimitWarps, result.blockLimitRegs, result.blockLimitSharedMem,
          std::min(result.blockLimitBlocks, result.blockLimitBarriers)};
}

// The toolkit has forgotten these cards. The rules are those of NVIDIA's occupancy calculator.
Limits limits_of_old_card(const Card& card, const Demand& demand) {
  const std::int64_t warps = divide_up(demand.threads, kWarpSize);
  const std::int64_t registers_per_warp = std::int64_t{demand.registers} * kWarpSize;
  const bool is_fermi = card.arch >= 20;

  std::int64_t by_registers = kUnlimited;
  if (demand.registers > 0 && is_fermi) {  // by warp, in units of 64, and warps in pairs
    by_registers = card.registers_per_sm / round_up(registers_per_warp, 64) / 2 * 2 / warps;
  } else if (demand.registers > 0) {  // by block, for an even number of warps
    const int unit = card.arch >= 12 ? 512 : 256;
    by_registers = card.registers_per_sm / round_up(round_up(warps, 2) * registers_per_warp, unit);
  }
  const std::int64_t shared = round_up(demand.shared_bytes, is_fermi ? 128 : 512);
  return {card.threads_per_sm / kWarpSize / warps, by_registers,
          shared > 0 ? card.shared_bytes_per_sm / shared : kUnlimited, 8};
}

}  // namespace

Occupancy calculate_occupancy(const Card& card, const Demand& demand) {
  if (demand.threads < 1 || demand.threads > card.threads_per_block) return {};
  if (demand.registers > card.registers_per_thread) return {.limiter = Limiter::kRegisters};
  if (demand.shared_bytes > card.shared_bytes_per_block) return {.limiter = Limiter::kSharedMemory};

  const Limits limits = card.arch < kOldestCompilableArch ? limits_of_old_card(card, demand)
                                                          : limits_from_toolkit(card, demand);
  const auto* tightest = std::ranges::min_element(limits);
  const auto blocks = static_cast<int>(*tightest);
  const auto warps = static_cast<int>(blocks * divide_up(demand.threads, kWarpSize));
  return {blocks, warps, static_cast<double>(warps) * kWarpSize / card.threads_per_sm,
          static_cast<Limiter>(tightest - limits.begin())};
}

std::string_view name(Limiter limiter) {
  constexpr std::array<std::string_view, 5> kNames = {"warps", "registers", "shared_memory",
                                                      "blocks", "block_size"};
  return kNames.at(static_cast<std::size_t>(limiter));
}

}  // namespace spillway::gpu
