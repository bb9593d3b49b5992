// What a GPU offers a kernel: enough to calculate occupancy with no GPU at hand.
#pragma once

#include <cuda_runtime_api.h>

#include <span>
#include <string>
#include <string_view>

namespace spillway::gpu {

constexpr int kWarpSize = 32;
constexpr int kFermi = 20;
constexpr int kOldestCompilableArch = CUDART_VERSION >= 13000 ? 75 : 60;
constexpr int kSharedBytesWithoutOptIn = 48 * 1024;

struct Card {
  int arch = 0;  // 90 is sm_90
  std::string name;
  int sm_count = 0;
  int threads_per_sm = 0;
  int shared_bytes_per_sm = 0;
  int shared_bytes_per_block = 0;  // after opting in
  int reserved_shared_bytes = 0;   // taken from each block by the system
  int registers_per_sm = 65536;
  int threads_per_block = 1024;
  int registers_per_thread = 255;
  // "a" or "f", as in sm_90a: a file is compiled with instructions that later cards may lack.
  std::string arch_suffix = {};

  // Seen on an H100 with driver 580: after any process has had an illegal address, OpenGL on the
  // card hangs, and stalls CUDA with it. CUDA alone goes on.
  [[nodiscard]] bool fault_stops_graphics() const { return arch == 90; }

  [[nodiscard]] std::string arch_name() const { return "sm_" + std::to_string(arch) + arch_suffix; }
};

// One card for each architecture, oldest first.
std::span<const Card> known_cards();

// By "sm_90" or "90". A suffix, as in "sm_90a", names the same card. Throws Error, listing the
// known ones.
const Card& card_named(std::string_view arch);

}  // namespace spillway::gpu
