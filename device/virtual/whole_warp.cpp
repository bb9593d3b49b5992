#include "device/virtual/whole_warp.hpp"

#include <cstring>

#include "device/virtual/elements.hpp"
#include "device/virtual/memory_access.hpp"
#include "device/virtual/transactions.hpp"
#include "device/virtual/whole_warp_checks.hpp"

namespace spillway::vgpu {
namespace {

// Offsets must fit the signed numbers that words_at() takes.
constexpr std::uint64_t kLargestWholeWarpRegion = std::uint64_t{1} << 31U;

// `base` has the two halves of each lane's address register.
SPILLWAY_AVX2 [[gnu::always_inline]] inline bool has_pattern(const Context& context,
                                                             const Slot* base,
                                                             const AccessPattern& pattern) {
  const std::uint32_t low = base[0].lanes[pattern.lowest_lane];
  const std::uint32_t high = base[1].lanes[pattern.lowest_lane];
  Eight differences = {};
  for (unsigned k = 0; k < kEights; ++k) {
    differences |=
        (((eight(base[0], k) - low) ^ eight(pattern.distances, k)) | (eight(base[1], k) ^ high)) &
        eight(context.lane_words, k);
  }
  return is_zero(differences) && low + pattern.span >= low;
}

// Whether so many bytes from `address` on are inside the view.
[[gnu::always_inline]] inline bool is_inside(const View& view, Address address,
                                             std::uint64_t bytes) {
  const std::uint64_t offset = address - view.region->begin;
  return offset < view.size && offset + bytes <= view.size && !view.region->is_freed;
}

[[gnu::noinline]] bool learn_view(Context& context, Address address, std::uint64_t bytes,
                                  AccessPattern& pattern) {
  Region* region = context.grid.memory.find(address);
  if (region == nullptr || region->begin % kWidestAccess != 0) return false;
  const View view = view_of(context, *region);
  if (view.size > kLargestWholeWarpRegion || !is_inside(view, address, bytes)) return false;
  if (pattern.view.region != region) pattern.transactions = {};
  pattern.view = view;
  if (view.has_history) pattern.settled = &context.settled.of(*region);
  pattern.block = context.block;
  pattern.first_byte = context.frame.first_byte;
  return true;
}

// Brings the pattern up to date, and gives the lowest address. Gives zero unless all active lanes
// are aligned, and inside the same region.
template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline Address locate(const Instruction& instruction,
                                                           Context& context,
                                                           AccessPattern& pattern) {
  if (!context.takes_shortcuts) return 0;
  const Slot* base = context.read(instruction.inputs[0]);
  const bool is_known = pattern.instruction == &instruction && pattern.lanes == context.lanes &&
                        has_pattern(context, base, pattern);
  if (!is_known && !learn_pattern(instruction, context, pattern)) [[unlikely]]
    return 0;
  const int lane = pattern.lowest_lane;
  const Address address = (base[0].lanes[lane] | Address{base[1].lanes[lane]} << 32U) +
                          added_to_address(instruction, context);
  const std::uint64_t bytes = std::uint64_t{pattern.span} + kBytes;
  const bool has_view = pattern.block == context.block &&
                        pattern.first_byte == context.frame.first_byte &&
                        is_inside(pattern.view, address, bytes);
  if (!has_view && !learn_view(context, address, bytes, pattern)) [[unlikely]]
    return 0;
  return address % kBytes == 0 ? address : 0;
}

SPILLWAY_AVX2 [[gnu::always_inline]] inline void count_whole_warp(Context& context,
                                                                  AccessPattern& pattern,
                                                                  Address address, bool is_load) {
  const Region& region = *pattern.view.region;
  if (region.space != Space::kShared && region.space != Space::kGlobal) return;
  std::uint8_t& transactions = pattern.transactions[address % kSectorBytes];
  if (transactions == 0) [[unlikely]]
    transactions = count_transactions(pattern, address % kSectorBytes, is_load);
  add_access(context.counters[pattern.instruction->line], region, 1, transactions, is_load);
}

// Where Warp::local() has each lane's bytes.
SPILLWAY_AVX2 [[gnu::always_inline]] inline void find_local_bytes(const AccessPattern& pattern,
                                                                  std::uint32_t offset,
                                                                  Slot& places) {
  constexpr Eight kLane = {0, 1, 2, 3, 4, 5, 6, 7};
  for (unsigned k = 0; k < kEights; ++k) {
    const Eight offsets = eight(pattern.distances, k) + offset;
    eight(places, k) = (((offsets / 16 * kLanes) + kLane + (8 * k)) * 16) + (offsets % 16);
  }
}

// What one lane moves, or one word of it.
template <unsigned kBytes>
using LanePiece = std::conditional_t<kBytes == 1, std::uint8_t,
                                     std::conditional_t<kBytes == 2, std::uint16_t, std::uint32_t>>;

// Each lane reads four words. Word k of all lanes goes to words[k].
SPILLWAY_AVX2 [[gnu::always_inline]] inline void gather_four(const std::byte* data,
                                                             const Slot& offsets, Slot* words) {
  for (unsigned k = 0; k < kEights; ++k) {
    Slot rows;  // of the lanes 0 and 4, 1 and 5, and so on
    for (unsigned row = 0; row < 4; ++row) {
      const std::uint32_t* at = &offsets.lanes[(8 * k) + row];
      eight(rows, row) = reinterpret_cast<Eight>(
          _mm256_loadu2_m128i(reinterpret_cast<const __m128i_u*>(data + at[4]),
                              reinterpret_cast<const __m128i_u*>(data + at[0])));
    }
    const Eight a = eight(rows, 0);
    const Eight b = eight(rows, 1);
    const Eight c = eight(rows, 2);
    const Eight d = eight(rows, 3);
    const Eight low_ab = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    const Eight low_cd = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    const Eight high_ab = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    const Eight high_cd = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    eight(words[0], k) = __builtin_shufflevector(low_ab, low_cd, 0, 1, 8, 9, 4, 5, 12, 13);
    eight(words[1], k) = __builtin_shufflevector(low_ab, low_cd, 2, 3, 10, 11, 6, 7, 14, 15);
    eight(words[2], k) = __builtin_shufflevector(high_ab, high_cd, 0, 1, 8, 9, 4, 5, 12, 13);
    eight(words[3], k) = __builtin_shufflevector(high_ab, high_cd, 2, 3, 10, 11, 6, 7, 14, 15);
  }
}

template <unsigned kBytes>
using LoadedWords = std::array<Slot, (kBytes + 3) / 4>;

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void gather_lanes(const std::byte* data,
                                                              const Slot& offsets,
                                                              LoadedWords<kBytes>& words) {
  if constexpr (kBytes == 16) {
    gather_four(data, offsets, words.data());
  } else if constexpr (kBytes >= 4) {
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (unsigned k = 0; k < kEights; ++k)
        eight(words[word], k) = words_at(data + (4 * word), eight(offsets, k));
    }
  } else {
    for (int lane = 0; lane < kLanes; ++lane) {
      LanePiece<kBytes> value = 0;
      std::memcpy(&value, data + offsets.lanes[lane], kBytes);
      words[0].lanes[lane] = value;
    }
  }
}

SPILLWAY_AVX2 [[gnu::always_inline]] inline bool fits_windows(const Context& context,
                                                              AccessPattern& pattern) {
  if (pattern.view.region->space != Space::kShared) return false;
  if (pattern.windows == AccessPattern::Windows::kUnknown) find_windows(context, pattern);
  return pattern.windows == AccessPattern::Windows::kFit;
}

SPILLWAY_AVX2 [[gnu::always_inline]] inline void read_windows(const std::byte* lowest,
                                                              const AccessPattern& pattern,
                                                              Slot& words) {
  for (unsigned k = 0; k < kEights; ++k) {
    const std::uint32_t start = pattern.window_starts[k];
    const Eight index = (eight(pattern.distances, k) - start) / 4;
    eight(words, k) = reinterpret_cast<Eight>(_mm256_permutevar8x32_epi32(
        _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(lowest + start)),
        reinterpret_cast<__m256i>(index)));
  }
}

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void read_lanes(const Context& context,
                                                            AccessPattern& pattern,
                                                            std::uint32_t offset,
                                                            LoadedWords<kBytes>& words) {
  if (pattern.view.data == nullptr) [[unlikely]] {
    Slot places;
    find_local_bytes(pattern, offset, places);
    gather_lanes<kBytes>(context.warp->local_memory.data(), places, words);
    return;
  }
  const std::byte* lowest = pattern.view.data + offset;
  if (pattern.span == 0) {
    for (std::size_t word = 0; word < words.size(); ++word) {
      LanePiece<kBytes> value = 0;
      std::memcpy(&value, lowest + (4 * word), sizeof value);
      fill_lanes(words[word], value);
    }
  } else if (kBytes == 4 && pattern.continuing == ~1U) {
    for (unsigned k = 0; k < kEights; ++k)
      std::memcpy(&eight(words[0], k), lowest + (sizeof(Eight) * k), sizeof(Eight));
  } else if (kBytes == 4 && fits_windows(context, pattern)) {
    read_windows(lowest, pattern, words[0]);
  } else {
    gather_lanes<kBytes>(lowest, pattern.distances, words);
  }
}

template <unsigned kBytes>
SPILLWAY_AVX2 void load_whole_warp(const Instruction& instruction, Context& context) {
  AccessPattern& pattern = context.patterns[instruction.detail];
  const Address address = locate<kBytes>(instruction, context, pattern);
  if (address == 0) [[unlikely]] {
    run_load(instruction, context);
    return;
  }
  const auto offset = static_cast<std::uint32_t>(address - pattern.view.region->begin);
  count_whole_warp(context, pattern, address, true);
  if (pattern.view.has_history) check_whole_warp_load<kBytes>(context, pattern, offset);
  LoadedWords<kBytes> words;
  read_lanes<kBytes>(context, pattern, offset, words);
  const Operand output = instruction.outputs[0];
  if (kBytes == 4 && instruction.transfer.elements == 1 && output.slots == 1) {
    context.write(output.slot, words[0]);  // the most common case, with no loop over elements
  } else {
    write_elements(instruction, context, words);
  }
}

// The bytes that the lanes store, one lane after another.
template <unsigned kBytes>
using LaneBytes = std::array<std::byte, std::size_t{kLanes} * kBytes>;

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void read_lane_bytes(const Instruction& instruction,
                                                                 const Context& context,
                                                                 LaneBytes<kBytes>& values) {
  LaneWords words;
  read_elements(instruction, context, words.data());
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    for (std::size_t word = 0; word < (kBytes + 3) / 4; ++word) {
      const auto piece = static_cast<LanePiece<kBytes>>(words[word].lanes[lane]);
      std::memcpy(&values[(lane * kBytes) + (4 * word)], &piece, sizeof piece);
    }
  }
}

// Stores as many whole pieces as there are, and moves the arguments past them. The size of a piece
// is fixed, because a general copy of so few bytes takes longer.
template <class Piece>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void store_pieces(const View& view,
                                                              std::uint32_t& offset,
                                                              std::uint32_t end,
                                                              const std::byte*& values,
                                                              Piece& changed_bits) {
  for (; offset + sizeof(Piece) <= end; offset += sizeof(Piece), values += sizeof(Piece)) {
    Piece before;
    Piece after;
    std::memcpy(&before, view.data + offset, sizeof(Piece));
    std::memcpy(&after, values, sizeof(Piece));
    changed_bits |= before ^ after;
    std::memcpy(view.data + offset, &after, sizeof(Piece));
    if (view.is_initialised != nullptr) std::memset(view.is_initialised + offset, 1, sizeof(Piece));
  }
}

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::noinline]] void check_store(Context& context, const AccessPattern& pattern,
                                                 LaneRun run, const std::byte* values) {
  RunChecker<kBytes, AccessKind::kWrite>(context, pattern, values)
      .check(run, [](std::uint32_t, unsigned) {});
}

template <unsigned kBytes>
SPILLWAY_AVX2 [[gnu::always_inline]] inline void store_runs(Context& context,
                                                            const AccessPattern& pattern,
                                                            std::uint32_t offset,
                                                            const LaneBytes<kBytes>& values) {
  const View view = pattern.view;
  Eight changed_in_eights = {};
  LanePiece<kBytes> changed_in_rest = 0;
  for (Mask left = context.lanes; left != 0;) {
    const LaneRun run = first_run<kBytes>(pattern, offset, left);
    prepare_to_change(context, view, run.offset, run.count * kBytes);
    if (view.has_history) check_store<kBytes>(context, pattern, run, values.data());
    const std::byte* from = &values[std::size_t{kBytes} * run.lane];
    std::uint32_t at = run.offset;
    const std::uint32_t end = at + (run.count * kBytes);
    store_pieces(view, at, end, from, changed_in_eights);
    store_pieces(view, at, end, from, changed_in_rest);
    left &= ~run.lanes();
  }
  context.shadow.unlock();
  if (!is_zero(changed_in_eights) || changed_in_rest != 0) ++context.memory_version;
}

template <unsigned kBytes>
SPILLWAY_AVX2 void store_whole_warp(const Instruction& instruction, Context& context) {
  AccessPattern& pattern = context.patterns[instruction.detail];
  const Address address = locate<kBytes>(instruction, context, pattern);
  if (address == 0 || is_read_only(pattern.view.region->space)) [[unlikely]] {
    run_store(instruction, context);
    return;
  }
  const auto offset = static_cast<std::uint32_t>(address - pattern.view.region->begin);
  alignas(32) LaneBytes<kBytes> values;
  read_lane_bytes<kBytes>(instruction, context, values);
  Slot each_lane;
  if (pattern.view.data == nullptr) {
    find_local_bytes(pattern, offset, each_lane);
    for_lanes(context.lanes, [&, data = context.warp->local_memory.data()](int lane) {
      std::memcpy(data + each_lane.lanes[lane], &values[std::size_t{kBytes} * lane], kBytes);
    });
    return;
  }
  count_whole_warp(context, pattern, address, false);
  store_runs<kBytes>(context, pattern, offset, values);
  fill_lanes(each_lane, context.pc_of(instruction));
  context.write(context.warp->last_store, each_lane);
}

}  // namespace

void use_whole_warp_handlers(Code& code) {
  constexpr std::array kLoads = {load_whole_warp<1>, load_whole_warp<2>, load_whole_warp<4>,
                                 load_whole_warp<8>, load_whole_warp<16>};
  constexpr std::array kStores = {store_whole_warp<1>, store_whole_warp<2>, store_whole_warp<4>,
                                  store_whole_warp<8>, store_whole_warp<16>};
  if (!has_avx2()) return;
  std::uint32_t count = 0;
  for (Instruction& instruction : code.instructions) {
    const Transfer& transfer = instruction.transfer;
    const bool is_load = instruction.run == run_load;
    if ((!is_load && instruction.run != run_store) || transfer.is_polling || transfer.feeds_atomic)
      continue;
    instruction.run = (is_load ? kLoads : kStores).at(std::countr_zero(transfer.bytes()));
    instruction.detail = count++ % Context::kPatterns;
  }
}

}  // namespace spillway::vgpu
