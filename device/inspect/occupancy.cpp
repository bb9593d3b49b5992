#include "device/inspect/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/failure.hpp"

namespace spillway::gpu {
namespace {

// The blocks that each resource alone would allow, in the order of Limiter.
using Limits = std::array<std::int64_t, 4>;
constexpr std::int64_t kUnlimited = std::numeric_limits<int>::max();

Limits limits_from_toolkit(const Card& card, const Demand& demand) {
  cudaOccDeviceProp device;
  const int arch = CUDART_VERSION < 13000 && card.arch == 110 ? 101 : card.arch;  // Thor's old name
  device.computeMajor = arch / 10;
  device.computeMinor = arch % 10;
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

// The toolkit no longer supports these cards. The rules are those of NVIDIA's occupancy calculator.
Limits limits_of_old_card(const Card& card, const Demand& demand) {
  const Allotment block = allotment_of(card, demand);
  return {card.threads_per_sm / kWarpSize / block.warps,
          block.registers > 0 ? block.usable_registers / block.registers : kUnlimited,
          block.shared_bytes > 0 ? card.shared_bytes_per_sm / block.shared_bytes : kUnlimited, 8};
}

// A warp's registers are allotted in multiples of this. Fermi's exceptions are listed in NVIDIA's
// occupancy calculator.
int register_unit(const Card& card, int registers) {
  constexpr std::array kCoarseOnFermi = {21, 22, 29, 30, 37, 38, 45, 46};
  if (card.arch != kFermi) return 256;
  return std::ranges::count(kCoarseOnFermi, registers) > 0 ? 128 : 64;
}

}  // namespace

Occupancy calculate_occupancy(const Card& card, const Demand& demand) {
  if (demand.threads < 1 || demand.threads > card.threads_per_block) return {};
  if (demand.most_threads > 0 && demand.threads > demand.most_threads) return {};
  if (demand.registers > card.registers_per_thread) return {.limiter = Limiter::kRegisters};
  if (demand.shared_bytes > card.shared_bytes_per_block) return {.limiter = Limiter::kSharedMemory};

  const Limits limits =
      card.arch <= kFermi ? limits_of_old_card(card, demand) : limits_from_toolkit(card, demand);
  const auto* tightest = std::ranges::min_element(limits);
  const auto blocks = static_cast<int>(*tightest);
  const auto warps = static_cast<int>(blocks * divide_up(demand.threads, kWarpSize));
  return {blocks, warps, static_cast<double>(warps) * kWarpSize / card.threads_per_sm,
          static_cast<Limiter>(tightest - limits.begin())};
}

Allotment allotment_of(const Card& card, const Demand& demand) {
  const std::int64_t warps = divide_up(demand.threads, kWarpSize);
  const std::int64_t registers_per_warp = std::int64_t{demand.registers} * kWarpSize;
  if (card.arch < kFermi) {  // by block, for an even number of warps
    return {warps, round_up(round_up(warps, 2) * registers_per_warp, card.arch >= 12 ? 512 : 256),
            round_up(demand.shared_bytes, 512), card.registers_per_sm};
  }
  const std::int64_t per_warp = round_up(registers_per_warp, register_unit(card, demand.registers));
  const int parts = card.arch == kFermi || card.arch == 60 ? 2 : 4;
  return {
      warps, warps * per_warp,
      round_up(demand.shared_bytes + card.reserved_shared_bytes,
               card.arch > kFermi && card.arch < 80 ? 256 : 128),
      card.registers_per_sm - card.registers_per_sm % std::max<std::int64_t>(parts * per_warp, 1)};
}

int most_registers_for(const Card& card, Demand demand, int blocks) {
  demand.registers = card.registers_per_thread;
  while (demand.registers > 0 && calculate_occupancy(card, demand).blocks_per_sm < blocks) {
    --demand.registers;
  }
  return demand.registers;
}

std::vector<CurvePoint> occupancy_curve(const Card& card, Demand demand, Axis axis) {
  std::vector<CurvePoint> curve;
  const auto vary = [&](auto& field, int first, int last, int stride) {
    for (int value = first; value <= last; value += stride) {
      field = value;
      curve.push_back({value, calculate_occupancy(card, demand)});
    }
  };
  if (axis == Axis::kBlockSize) vary(demand.threads, kWarpSize, card.threads_per_block, kWarpSize);
  if (axis == Axis::kRegisters) vary(demand.registers, 1, card.registers_per_thread, 1);
  if (axis == Axis::kSharedBytes) vary(demand.shared_bytes, 0, card.shared_bytes_per_block, 128);
  return curve;
}

std::string_view name(Axis axis) {
  constexpr std::array<std::string_view, 3> kNames = {"block_size", "registers", "shared_bytes"};
  return kNames.at(static_cast<std::size_t>(axis));
}

std::string_view name(Limiter limiter) {
  constexpr std::array<std::string_view, 5> kNames = {"warps", "registers", "shared_memory",
                                                      "blocks", "block_size"};
  return kNames.at(static_cast<std::size_t>(limiter));
}

}  // namespace spillway::gpu
