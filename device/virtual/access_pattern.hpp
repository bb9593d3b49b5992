// What was worked out about the addresses of a load or a store when it ran last. The next warp, or
// the next turn of a loop, mostly has the same array and the same distances between its lanes.
#pragma once

#include <array>
#include <cstdint>

#include "device/virtual/avx2.hpp"
#include "device/virtual/settled_words.hpp"

namespace spillway::vgpu {

struct Block;

// A region as one block sees it.
struct View {
  Region* region = nullptr;
  std::uint64_t size = 0;
  std::byte* data = nullptr;               // null for local memory
  std::uint8_t* is_initialised = nullptr;  // null if that is not checked
  bool has_history = false;
};

// A load may read so many bytes from any word of shared memory on, and drop what it does not need.
constexpr std::uint32_t kWindowBytes = sizeof(Eight);

struct AccessPattern {
  // From the lowest address. They are multiples of the access's size. An inactive lane has zero, so
  // it is safe to read, and adds no sector.
  Slot distances{};
  const Instruction* instruction = nullptr;
  Mask lanes = 0;
  Mask continuing = 0;  // the lanes whose bytes follow those of the lane before them
  int lowest_lane = 0;
  std::uint32_t span = 0;  // the largest distance
  // Sectors or wavefronts, by the lowest address modulo 32. Zero until they have been counted.
  std::array<std::uint8_t, 32> transactions{};

  // For words of shared memory: each eight lanes often lie in one window, from these distances on.
  // One load and one permutation then read them, which is much faster than a gather.
  enum class Windows : std::uint8_t { kUnknown, kFit, kDoNotFit };
  Windows windows = Windows::kUnknown;
  std::array<std::uint32_t, kEights> window_starts{};

  View view;
  SettledWords::Bits* settled = nullptr;  // of that region
  // The view holds for this block, and for a frame that starts at this byte.
  const Block* block = nullptr;
  std::uint32_t first_byte = 0;
};

// For the active lanes. Returns false if their address registers differ in the high half, or if
// some but not all of them are aligned.
SPILLWAY_AVX2 bool learn_pattern(const Instruction& instruction, const Context& context,
                                 AccessPattern& pattern);

// Sets `windows` and `window_starts`.
SPILLWAY_AVX2 void find_windows(const Context& context, AccessPattern& pattern);

// As count_sectors() or count_wavefronts(), by the view's space. `skew` is the lowest address
// modulo
// 32. Moving all lanes by 32 bytes changes no count, because every lane then moves by eight banks.
SPILLWAY_AVX2 unsigned count_transactions(const AccessPattern& pattern, std::uint32_t skew,
                                          bool is_load);

}  // namespace spillway::vgpu
