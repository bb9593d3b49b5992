// The reference is the toolkit's own calculator, which needs no GPU.
#include <cuda_occupancy.h>

#include "grading.cuh"

namespace grading {

inline int toolkit_answer(const Card& card, int threads, int registers, int shared_bytes) {
  cudaOccDeviceProp device;
  device.computeMajor = card.architecture / 10;
  device.computeMinor = card.architecture % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = card.warp_slots * 32;
  device.regsPerBlock = device.regsPerMultiprocessor = kRegisters;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = 48 * 1024;
  device.sharedMemPerMultiprocessor = card.shared_bytes;
  device.sharedMemPerBlockOptin = card.shared_bytes - card.reserved_bytes;
  device.reservedSharedMemPerBlock = card.reserved_bytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = registers;
  kernel.sharedSizeBytes = shared_bytes;
  kernel.numBlockBarriers = 1;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError error =
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0);
  return error == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : -1;
}

struct Span {
  int first, last, stride;
};

// The hint starts with the first case that is wrong.
inline bool check_cases(const char* name, Span threads, Span registers, Span shared,
                        const char* advice) {
  int wrong = 0;
  char hint[512] = "";
  const auto compare = [&](const Card& card, int t, int r, int s) {
    const int found = blocks_per_sm(card, t, r, s);
    const int expected = toolkit_answer(card, t, r, s);
    if (found == expected || ++wrong > 1) return;
    std::snprintf(hint, sizeof hint,
                  "%s, %d threads, %d registers, %d shared bytes: %d blocks fit, not %d. %s",
                  card.name, t, r, s, expected, found, advice);
  };
  for (const Card& card : kCards) {
    for (int t = threads.first; t <= threads.last; t += threads.stride) {
      for (int r = registers.first; r <= registers.last; r += registers.stride) {
        for (int s = shared.first; s <= shared.last; s += shared.stride) compare(card, t, r, s);
      }
    }
  }
  return at_most(name, wrong, 0, hint);
}

// Each family of cases brings in one more rule, so the first to fail names the missing one.
inline void grade() {
  constexpr Span kNone = {0, 0, 1};
  const bool right =
      check_cases("wrong where slots run out", {1, 1024, 1}, {16, 16, 1}, kNone,
                  "An SM has only so many slots for blocks and for warps, and a part of a warp "
                  "takes a whole slot.") &&
      check_cases("wrong where registers run out", {128, 1024, 128}, {17, 255, 1}, kNone,
                  "Registers go to whole warps, rounded up to kRegisterUnit.") &&
      check_cases("wrong for an uneven number of warps", {16, 1024, 16}, {17, 255, 1}, kNone,
                  "The register file is four quarters. Count the warps that fit in one, and only "
                  "then multiply by four.");
  if (right)
    check_cases("wrong where shared memory runs out", {32, 1024, 124}, {24, 88, 32},
                {1, 48 * 1024, 97},
                "Add the card's reserved bytes to the block's, and round up to its unit.");
}

}  // namespace grading
