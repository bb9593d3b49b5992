// Runs one kernel on the virtual GPU, warp by warp, on the CPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "device/virtual/code.hpp"

namespace spillway::vgpu {

// Each block has a clock, which starts at zero and counts the instructions of all its warps.
constexpr unsigned kCyclesPerInstruction = 4;

struct Extent {
  std::array<std::uint32_t, 3> size = {1, 1, 1};

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{size[0]} * size[1] * size[2]; }
  // The x, y and z of the element with that number. x runs fastest.
  [[nodiscard]] std::array<std::uint32_t, 3> index_of(std::uint32_t number) const {
    return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
  }
};

struct RunOptions {
  // Finds races and reads of uninitialised memory. The other checks are always on.
  bool checks = true;
  // Any other value than zero shuffles the order of the blocks, of the warps, and of the two sides
  // of each divergent branch. The same seed always gives the same result.
  std::uint32_t seed = 0;
  int host_threads = 1;
  // Ends a launch soon after its first finding, with Ending::kTrap. A wrong kernel may be very
  // slow.
  bool stops_after_finding = false;
};

// The caller has already checked these against the card's limits.
struct Launch {
  Extent grid;
  Extent block;
  std::uint32_t dynamic_shared_bytes = 0;
  std::vector<std::byte> arguments = {};  // as Function::parameters lays them out
  int sm_count = 1;
  int blocks_per_sm = 1;  // so many blocks of each SM can wait for each other
  RunOptions options = {};
  std::uint32_t number = 0;  // for Region::writers
  std::optional<WarpChoice> traced = {};
  std::stop_token stop = {};  // ends the launch soon, with Ending::kTimeout
  // If not, every access goes lane by lane, as on a CPU without AVX2. The result is the same.
  bool takes_shortcuts = true;
};

// `values` has the address of each argument, as for cudaLaunchKernel.
std::vector<std::byte> pack_arguments(const Function& kernel, void* const* values);

LaunchResult run_kernel(const Code& code, const Function& kernel, const Launch& launch,
                        AddressSpace& memory);

}  // namespace spillway::vgpu
