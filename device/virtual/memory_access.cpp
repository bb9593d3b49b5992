#include "device/virtual/memory_access.hpp"

#include <algorithm>
#include <cstring>

#include "device/virtual/findings.hpp"
#include "device/virtual/races.hpp"
#include "device/virtual/transactions.hpp"

namespace spillway::vgpu {
namespace {

constexpr unsigned kWidestAccess = 16;

// The bytes that each lane moves, as up to four words.
using LaneWords = std::array<Slot, kWidestAccess / 4>;

// A region as the current block sees it.
struct View {
  Region* region = nullptr;
  std::uint64_t size = 0;
  std::byte* data = nullptr;               // null for local memory
  std::uint8_t* is_initialised = nullptr;  // null if that is not checked
  WordHistory* shared_history = nullptr;

  [[nodiscard]] std::byte* bytes_at(const Context& context, int lane, std::uint64_t offset) const {
    return data != nullptr ? data + offset : context.warp->local(lane, offset);
  }
};

View view_of(Context& context, Region& region) {
  const Grid& grid = context.grid;
  Block& block = *context.block;
  View view{&region, region.is_freed ? 0 : region.bytes, region.data};
  if (region.space == Space::kLocal) {
    view.size = context.frame.first_byte + grid.code.functions[context.frame.function].frame_bytes;
  } else if (region.space == Space::kParameter) {
    view.size = grid.launch.arguments.size();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): stores to this space are refused
    view.data = const_cast<std::byte*>(grid.launch.arguments.data());
  } else if (region.space == Space::kShared) {
    const bool is_dynamic = region.index == AddressSpace::kDynamicSharedIndex;
    const std::uint32_t offset =
        region.index < grid.shared_offsets.size() ? grid.shared_offsets[region.index] : kNowhere;
    if (offset == kNowhere) return {&region};  // it belongs to another kernel
    view.size = is_dynamic ? grid.launch.dynamic_shared_bytes : region.bytes;
    view.data = block.shared_memory.data() + offset;
    if (grid.launch.options.checks) {
      view.is_initialised = block.is_shared_initialised.data() + offset;
      view.shared_history = block.shared_history.data() + offset / 4;
    }
  } else if (!region.is_initialised.empty()) {
    view.is_initialised = region.is_initialised.data();
  }
  return view;
}

LaneAddresses addresses_of(const Instruction& instruction, const Context& context) {
  const Transfer& transfer = instruction.transfer;
  const Slot* base = context.read(instruction.inputs[0]);
  const Address offset = transfer.offset + (transfer.is_in_frame ? context.frame.first_byte : 0);
  LaneAddresses addresses;
  for (int lane = 0; lane < kLanes; ++lane)
    addresses[lane] = (base[0].lanes[lane] | Address{base[1].lanes[lane]} << 32U) + offset;
  return addresses;
}

// Ends the launch unless the lane may make this access.
View checked_view(Context& context, const Instruction& instruction, const LaneAccess& access) {
  Region* region = context.grid.memory.find(access.address);
  const View view = region != nullptr ? view_of(context, *region) : View{};
  const bool is_inside = region != nullptr && access.bytes <= view.size &&
                         access.address - region->begin <= view.size - access.bytes;
  if (!is_inside || (access.kind != AccessKind::kRead && is_read_only(region->space)))
    stop_out_of_bounds(context, instruction, region, view.size, access);
  if (access.address % access.bytes != 0) stop_misaligned(context, instruction, *region, access);
  return view;
}

void trace_access(const Context& context, const Instruction& instruction, const View& view,
                  const LaneAddresses& addresses, Mask lanes, AccessKind kind) {
  const Region& region = *view.region;
  if (region.space == Space::kLocal || region.space == Space::kParameter) return;
  const bool is_shared = region.space == Space::kShared;
  TracedAccess access{region.space,
                      kind == AccessKind::kWrite,
                      kind == AccessKind::kAtomic,
                      region.is_on_host,
                      region.name,
                      is_shared ? context.grid.shared_offsets[region.index] : region.begin,
                      instruction.transfer.bytes(),
                      lanes};
  for_lanes(lanes, [&](int lane) { access.offsets[lane] = addresses[lane] - region.begin; });
  if (!access.is_atomic) {
    access.transactions = is_shared
                              ? count_wavefronts(addresses, lanes, access.bytes, !access.is_store)
                              : count_sectors(addresses, lanes);
  }
  if (is_shared && kind == AccessKind::kRead) {
    access.contents.resize(kLanes);
    for_lanes(lanes, [&](int lane) {
      const std::uint64_t first = access.offsets[lane] / 16 * 16;
      std::copy_n(view.data + first, std::min<std::uint64_t>(16, view.size - first),
                  access.contents[lane].begin());
    });
  }
  context.tracer->note_access(std::move(access));
}

// Calls visit(view, lanes) for each group of lanes that are in one region. There is usually one.
template <class Visit>
void for_each_region(Context& context, const Instruction& instruction,
                     const LaneAddresses& addresses, AccessKind kind, Visit visit) {
  const unsigned bytes = instruction.transfer.bytes();
  for (Mask left = context.lanes; left != 0;) {
    const int first = std::countr_zero(left);
    const View view = checked_view(context, instruction, {first, addresses[first], bytes, kind});
    const Address begin = view.region->begin;
    // A value of 2^63 or more marks an access that is outside the region, or misaligned.
    const auto fault = [&](int lane) {
      const Address offset = addresses[lane] - begin;
      return offset | (view.size - bytes - offset) | (0 - (addresses[lane] & (bytes - 1)));
    };
    Address faults = 0;
    for (int lane = 0; lane < kLanes; ++lane)
      faults |= fault(lane) & Address{context.lane_words.lanes[lane]} << 32U;
    Mask inside = ~0U;
    if (faults >> 63U != 0)
      for_lanes(left, [&](int lane) { inside ^= static_cast<Mask>(fault(lane) >> 63U) << lane; });
    if (context.tracer != nullptr)
      trace_access(context, instruction, view, addresses, left & inside, kind);
    visit(view, left & inside);
    left &= ~inside;
  }
  context.shadow.unlock();
}

void count_access(Context& context, const Instruction& instruction, const View& view,
                  const LaneAddresses& addresses, Mask lanes, bool is_load, bool& is_first_group) {
  Counters& counters = context.counters[instruction.line];
  const unsigned requests = std::exchange(is_first_group, false) ? 1 : 0;
  if (view.region->space == Space::kShared) {
    counters.shared_requests += requests;
    counters.shared_wavefronts +=
        count_wavefronts(addresses, lanes, instruction.transfer.bytes(), is_load);
  } else if (view.region->space == Space::kGlobal) {
    const std::uint64_t sectors = count_sectors(addresses, lanes);
    (is_load ? counters.global_load_requests : counters.global_store_requests) += requests;
    (is_load ? counters.global_load_sectors : counters.global_store_sectors) += sectors;
    if (view.region->is_on_host) counters.bus_bytes += sectors * kSectorBytes;
  }
}

// Does what must happen before one lane touches memory. For global memory, the page's lock is then
// held, so that no other host thread touches the same bytes.
void prepare_access(Context& context, const Instruction& instruction, const View& view,
                    LaneAccess access, const void* new_value) {
  Region& region = *view.region;
  const bool checks = context.grid.launch.options.checks;
  const std::uint64_t offset = access.address - region.begin;
  WordHistory* history =
      view.shared_history != nullptr ? view.shared_history + offset / 4 : nullptr;
  if (region.space == Space::kGlobal) {
    ShadowPage& page = context.shadow.lock(region, offset);
    if (context.grid.is_parallel && access.kind != AccessKind::kRead) page.save(region, offset);
    if (!region.writers.empty() && access.kind != AccessKind::kRead)
      std::fill_n(&region.writers[offset / 4], (access.bytes + 3) / 4, context.grid.launch.number);
    if (checks && page.history.empty()) page.history.resize(ShadowPage::kBytes / 4);
    if (checks) history = &page.history[offset % ShadowPage::kBytes / 4];
  }

  if (view.is_initialised != nullptr) {
    // A struct may have padding, so one byte that was written is enough.
    const std::span flags(view.is_initialised + offset, access.bytes);
    if (checks && access.kind != AccessKind::kWrite && flags[0] == 0 &&
        std::ranges::count(flags, 1) == 0)
      report_uninitialised(context, instruction, region, access);
    if (access.kind != AccessKind::kRead) std::ranges::fill(flags, 1);
  }
  if (history == nullptr) return;
  const bool changes_value =
      new_value != nullptr && std::memcmp(view.data + offset, new_value, access.bytes) != 0;
  // PTX makes a volatile access atomic. In shared memory, though, `volatile` is mostly a sign of
  // code that expects a warp to run in step, and that is a race.
  const Transfer& transfer = instruction.transfer;
  if (transfer.feeds_atomic || (transfer.is_polling && region.space == Space::kGlobal))
    access.kind = AccessKind::kAtomic;
  check_for_race(context, instruction, region, access, changes_value, history);
}

void note_polling(Context& context, const View& view) {
  if (view.region->space == Space::kGlobal) context.require_order();
  context.warp->has_polled = context.block->order.has_polled = true;
}

void check_reads(Context& context, const Instruction& instruction, const View& view,
                 const LaneAddresses& addresses, Mask lanes) {
  const unsigned bytes = instruction.transfer.bytes();
  const WordHistory* shared_words = bytes <= 4 ? view.shared_history : nullptr;
  // The history keeps two readers of a word, so the further lanes of a broadcast add nothing.
  std::array<Address, 2> previous = {0, 0};
  for_lanes(lanes, [&](int lane) {
    const Address address = addresses[lane];
    if (address == previous[0] && address == previous[1]) return;
    previous = {previous[1], address};
    if (shared_words != nullptr &&
        is_already_read(shared_words[(address - view.region->begin) / 4], context.block->order))
      return;
    prepare_access(context, instruction, view, {lane, address, bytes, AccessKind::kRead}, nullptr);
  });
}

template <unsigned kBytes>
void gather(Context& context, const Instruction& instruction, const View& view,
            const LaneAddresses& addresses, Mask lanes, LaneWords& words) {
  const Space space = view.region->space;
  const bool is_checked =
      context.grid.launch.options.checks && (space == Space::kGlobal || space == Space::kShared);
  const Address begin = view.region->begin;
  if (is_checked) check_reads(context, instruction, view, addresses, lanes);
  for_lanes(lanes, [&, view](int lane) {
    const Address address = addresses[lane];
    std::array<std::uint32_t, (kBytes + 3) / 4> value{};
    std::memcpy(value.data(), view.bytes_at(context, lane, address - begin), kBytes);
    for (unsigned k = 0; k < value.size(); ++k) words[k].lanes[lane] = value[k];
  });
}

template <unsigned kBytes>
void scatter(Context& context, const Instruction& instruction, const View& view,
             const LaneAddresses& addresses, Mask lanes, const LaneWords& words) {
  const Space space = view.region->space;
  const bool needs_preparing = space == Space::kGlobal || view.shared_history != nullptr;
  const std::uint32_t pc = context.pc_of(instruction);
  bool has_changed = false;
  for_lanes(lanes, [&](int lane) {
    std::array<std::uint32_t, (kBytes + 3) / 4> value;
    for (unsigned k = 0; k < value.size(); ++k) value[k] = words[k].lanes[lane];
    if (needs_preparing)
      prepare_access(context, instruction, view,
                     {lane, addresses[lane], kBytes, AccessKind::kWrite}, value.data());
    std::byte* bytes = view.bytes_at(context, lane, addresses[lane] - view.region->begin);
    has_changed |= std::memcmp(bytes, value.data(), kBytes) != 0;
    std::memcpy(bytes, value.data(), kBytes);
    if (space != Space::kLocal) context.warp->last_store[lane] = pc;
  });
  if (has_changed && space != Space::kLocal) ++context.memory_version;
}

// Gives each output its element, extended to the output's width.
void write_elements(const Instruction& instruction, const Context& context,
                    const LaneWords& words) {
  const Transfer& transfer = instruction.transfer;
  for (unsigned k = 0; k < transfer.elements; ++k) {
    const unsigned first_byte = k * transfer.element_bytes;
    const Operand output = instruction.outputs[k];
    Slot low = words[first_byte / 4];
    if (transfer.element_bytes < 4) {
      const unsigned unused_bits = 32 - (8U * transfer.element_bytes);
      for (std::uint32_t& word : low.lanes) {
        word <<= unused_bits - (8 * (first_byte % 4));
        word = transfer.is_signed ? static_cast<std::int32_t>(word) >> unused_bits
                                  : word >> unused_bits;
      }
    }
    context.write(output.slot, low);
    if (output.slots == 1) continue;
    for (std::uint32_t& word : low.lanes) word = transfer.is_signed && word >> 31U != 0 ? ~0U : 0U;
    context.write(output.slot + 1, transfer.element_bytes == 8 ? words[(first_byte / 4) + 1] : low);
  }
}

void read_elements(const Instruction& instruction, const Context& context, LaneWords& words) {
  const Transfer& transfer = instruction.transfer;
  for (unsigned k = 0; k < transfer.elements; ++k) {
    const unsigned first_byte = k * transfer.element_bytes;
    const Slot* input = context.read(instruction.inputs[1 + k]);
    Slot& word = words[first_byte / 4];
    if (first_byte % 4 == 0) {
      std::copy_n(input, transfer.element_bytes == 8 ? 2 : 1, &word);
      continue;
    }
    const unsigned shift = 8 * (first_byte % 4);
    for (int lane = 0; lane < kLanes; ++lane)
      word.lanes[lane] = (word.lanes[lane] & ((1U << shift) - 1)) | input->lanes[lane] << shift;
  }
}

std::uint64_t float_sum(std::uint64_t a, std::uint64_t b, unsigned bytes) {
  if (bytes == 8)
    return std::bit_cast<std::uint64_t>(std::bit_cast<double>(a) + std::bit_cast<double>(b));
  const auto as_float = [](std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  return std::bit_cast<std::uint32_t>(as_float(a) + as_float(b));
}

// The values are zero-extended.
std::uint64_t atomic_result(const Instruction& instruction, std::uint64_t old,
                            std::uint64_t operand, std::uint64_t swapped_in) {
  const unsigned bytes = instruction.transfer.element_bytes;
  const std::uint64_t sign =
      instruction.transfer.is_signed ? std::uint64_t{1} << ((8 * bytes) - 1) : 0;
  const bool old_is_less = (old ^ sign) < (operand ^ sign);
  switch (static_cast<Atomic>(instruction.detail)) {
    case Atomic::kAdd:
      return old + operand;
    case Atomic::kFloatAdd:
      return float_sum(old, operand, bytes);
    case Atomic::kMin:
      return old_is_less ? old : operand;
    case Atomic::kMax:
      return old_is_less ? operand : old;
    case Atomic::kAnd:
      return old & operand;
    case Atomic::kOr:
      return old | operand;
    case Atomic::kXor:
      return old ^ operand;
    case Atomic::kCompareAndSwap:
      return old == operand ? swapped_in : old;
    case Atomic::kIncrement:
      return old >= operand ? 0 : old + 1;
    case Atomic::kDecrement:
      return old == 0 || old > operand ? operand : old - 1;
    case Atomic::kExchange:
      break;
  }
  return operand;
}

}  // namespace

void run_load(const Instruction& instruction, Context& context) {
  constexpr std::array kGathers = {gather<1>, gather<2>, gather<4>, gather<8>, gather<16>};
  const LaneAddresses addresses = addresses_of(instruction, context);
  LaneWords words;
  std::fill_n(words.begin(), (instruction.transfer.bytes() + 3) / 4, Slot{});
  bool is_first_group = true;
  for_each_region(
      context, instruction, addresses, AccessKind::kRead, [&](const View& view, Mask lanes) {
        if (instruction.transfer.is_polling) note_polling(context, view);
        count_access(context, instruction, view, addresses, lanes, true, is_first_group);
        kGathers.at(std::countr_zero(instruction.transfer.bytes()))(context, instruction, view,
                                                                    addresses, lanes, words);
      });
  write_elements(instruction, context, words);
}

void run_argument_load(const Instruction& instruction, Context& context) {
  const unsigned bytes = instruction.transfer.bytes();
  std::array<std::uint32_t, kWidestAccess / 4> value{};
  std::memcpy(value.data(), &context.grid.launch.arguments[instruction.transfer.offset], bytes);
  LaneWords words;
  for (unsigned k = 0; k < (bytes + 3) / 4; ++k) words[k].lanes.fill(value[k]);
  write_elements(instruction, context, words);
}

void run_store(const Instruction& instruction, Context& context) {
  constexpr std::array kScatters = {scatter<1>, scatter<2>, scatter<4>, scatter<8>, scatter<16>};
  const LaneAddresses addresses = addresses_of(instruction, context);
  LaneWords words;
  read_elements(instruction, context, words);
  bool is_first_group = true;
  for_each_region(
      context, instruction, addresses, AccessKind::kWrite, [&](const View& view, Mask lanes) {
        if (instruction.transfer.is_polling && view.region->space == Space::kGlobal)
          context.require_order();
        count_access(context, instruction, view, addresses, lanes, false, is_first_group);
        kScatters.at(std::countr_zero(instruction.transfer.bytes()))(context, instruction, view,
                                                                     addresses, lanes, words);
      });
}

void run_atomic(const Instruction& instruction, Context& context) {
  const auto operation = static_cast<Atomic>(instruction.detail);
  const unsigned bytes = instruction.transfer.element_bytes;
  const std::uint64_t value_bits = ~std::uint64_t{0} >> (64 - (8 * bytes));
  const bool depends_on_order = instruction.transfer.is_result_used ||
                                operation == Atomic::kFloatAdd || operation >= Atomic::kExchange;
  const LaneAddresses addresses = addresses_of(instruction, context);
  for_each_region(
      context, instruction, addresses, AccessKind::kAtomic, [&](const View& view, Mask lanes) {
        if (depends_on_order && view.region->space == Space::kGlobal) context.require_order();
        if (instruction.transfer.is_result_used) note_polling(context, view);
        for_lanes(lanes, [&](int lane) {
          prepare_access(context, instruction, view,
                         {lane, addresses[lane], bytes, AccessKind::kAtomic}, nullptr);
          std::byte* word = view.bytes_at(context, lane, addresses[lane] - view.region->begin);
          std::uint64_t old = 0;
          std::memcpy(&old, word, bytes);
          const std::uint64_t result =
              value_bits & atomic_result(instruction, old,
                                         context.read(instruction.inputs[1], lane) & value_bits,
                                         context.read(instruction.inputs[2], lane));
          std::memcpy(word, &result, bytes);
          if (result != old) ++context.memory_version;
          context.warp->last_store[lane] = context.pc_of(instruction);
          context.write(instruction.outputs[0], lane, old);
        });
      });
}

std::uint64_t read_memory(Context& context, const Instruction& instruction, int lane,
                          Address address, unsigned bytes) {
  const View view = checked_view(context, instruction, {lane, address, bytes, AccessKind::kRead});
  std::uint64_t value = 0;
  std::memcpy(&value, view.bytes_at(context, lane, address - view.region->begin), bytes);
  return value;
}

}  // namespace spillway::vgpu
