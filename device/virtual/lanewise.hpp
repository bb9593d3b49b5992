// Turns a function of a few numbers into the handler of an instruction, which applies it to all 32
// lanes. The compiler makes vector instructions of that loop. The function is also applied to the
// inactive lanes, whose results are dropped, so it must accept any arguments.
#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "device/virtual/state.hpp"

namespace spillway::vgpu {

using Half = _Float16;

// 64 bits, as two slots hold them. What can be computed on these needs no shuffling of lanes.
struct Halves {
  std::uint32_t low;
  std::uint32_t high;
};

// An inactive lane may hold a small integer. As a float that is subnormal, and a CPU needs a
// hundred times longer for those, so such a lane gets zero.
template <class T>
[[gnu::always_inline]] inline T value_in(const Slot* slot, const Slot& active, int lane) {
  const std::uint32_t kept = std::is_floating_point_v<T> ? active.lanes[lane] : ~0U;
  const std::uint32_t low = slot->lanes[lane] & kept;
  if constexpr (std::is_same_v<T, Halves>) {
    return {low, slot[1].lanes[lane]};
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(low | std::uint64_t{slot[1].lanes[lane] & kept} << 32U);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(low);
  } else if constexpr (std::is_same_v<T, Half>) {
    return std::bit_cast<Half>(static_cast<std::uint16_t>(low));
  } else {
    return static_cast<T>(low);
  }
}

template <class T>
[[gnu::always_inline]] inline void put_value(Slot* slot, int lane, T value) {
  if constexpr (std::is_same_v<T, Halves>) {
    slot[0].lanes[lane] = value.low;
    slot[1].lanes[lane] = value.high;
  } else if constexpr (sizeof(T) == 8) {
    slot[0].lanes[lane] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
    slot[1].lanes[lane] = std::bit_cast<std::uint64_t>(value) >> 32U;
  } else if constexpr (sizeof(T) == 4) {
    slot->lanes[lane] = std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    slot->lanes[lane] = value ? ~0U : 0U;
  } else if constexpr (std::is_same_v<T, Half>) {
    slot->lanes[lane] = std::bit_cast<std::uint16_t>(value);
  } else {
    slot->lanes[lane] = static_cast<std::uint32_t>(value);
  }
}

template <class Operation, class... Inputs, std::size_t... kIndex>
[[gnu::always_inline]] inline void apply_to_lanes(const Instruction& instruction,
                                                  const Context& context,
                                                  std::index_sequence<kIndex...> /*indices*/) {
  const std::array inputs = {context.read(instruction.inputs[kIndex])...};
  std::array<Slot, sizeof(std::invoke_result_t<Operation, Inputs...>) == 8 ? 2 : 1> result;
  for (int lane = 0; lane < kLanes; ++lane)
    put_value(result.data(), lane,
              Operation{}(value_in<Inputs>(inputs[kIndex], context.lane_words, lane)...));
  for (unsigned k = 0; k < result.size(); ++k)
    context.write(instruction.outputs[0].slot + k, result[k]);
}

template <class Operation, class... Inputs>
void run_lanewise(const Instruction& instruction, Context& context) {
  apply_to_lanes<Operation, Inputs...>(instruction, context, std::index_sequence_for<Inputs...>{});
}

template <class Operation, class... Inputs>
SPILLWAY_AVX2 void run_lanewise_with_avx2(const Instruction& instruction, Context& context) {
  apply_to_lanes<Operation, Inputs...>(instruction, context, std::index_sequence_for<Inputs...>{});
}

// A handler, and the bytes of its result and of each input.
struct Form {
  Handler run = nullptr;
  std::uint8_t output_bytes = 0;
  std::vector<std::uint8_t> input_bytes = {};
  std::uint32_t detail = 0;
};

template <class... Inputs, class Operation>
Form lanewise(Operation /*operation*/) {
  return {run_lanewise<Operation, Inputs...>,
          sizeof(std::invoke_result_t<Operation, Inputs...>),
          {sizeof(Inputs)...}};
}

// For the common instructions. Both versions give the same bits.
template <class... Inputs, class Operation>
Form fast_lanewise(Operation operation) {
  Form form = lanewise<Inputs...>(operation);
  if constexpr ((!std::is_same_v<Inputs, Half> && ...)) {
    if (has_avx2()) form.run = run_lanewise_with_avx2<Operation, Inputs...>;
  }
  return form;
}

}  // namespace spillway::vgpu
