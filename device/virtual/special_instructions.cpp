#include "device/virtual/special_instructions.hpp"

#include <algorithm>

#include "device/virtual/findings.hpp"
#include "device/virtual/races.hpp"

namespace spillway::vgpu {
namespace {

struct SpecialRegister {
  std::string_view name;
  std::uint64_t (*read)(const Context& context, int lane, int axis);
  bool differs_by_lane = false;
};

constexpr std::uint64_t lanes_below(int lane) { return (std::uint64_t{1} << lane) - 1; }

// The clocks count instructions, and one cycle is one nanosecond.
constexpr std::array kSpecialRegisters = {
    SpecialRegister{
        "%tid",
        [](const Context& c, int lane, int axis) -> std::uint64_t {
          return c.grid.thread_indices[c.warp->first_thread / kLanes].at(axis).lanes[lane];
        },
        true},
    SpecialRegister{"%ntid",
                    [](const Context& c, int, int axis) -> std::uint64_t {
                      return c.grid.launch.block.size.at(axis);
                    }},
    SpecialRegister{
        "%ctaid",
        [](const Context& c, int, int axis) -> std::uint64_t { return c.block->index.at(axis); }},
    SpecialRegister{"%nctaid",
                    [](const Context& c, int, int axis) -> std::uint64_t {
                      return c.grid.launch.grid.size.at(axis);
                    }},
    SpecialRegister{
        "%warpid",
        [](const Context& c, int, int) -> std::uint64_t { return c.warp->first_thread / kLanes; }},
    SpecialRegister{"%smid",
                    [](const Context& c, int, int) -> std::uint64_t {
                      return c.block->number % c.grid.launch.sm_count;
                    }},
    SpecialRegister{
        "%nsmid",
        [](const Context& c, int, int) -> std::uint64_t { return c.grid.launch.sm_count; }},
    SpecialRegister{"%dynamic_smem_size",
                    [](const Context& c, int, int) -> std::uint64_t {
                      return c.grid.launch.dynamic_shared_bytes;
                    }},
    SpecialRegister{"WARP_SZ", [](const Context&, int, int) -> std::uint64_t { return kLanes; }},
    SpecialRegister{"%clock", [](const Context& c, int, int) { return c.block->cycles; }},
    SpecialRegister{"%clock64", [](const Context& c, int, int) { return c.block->cycles; }},
    SpecialRegister{"%globaltimer", [](const Context& c, int, int) { return c.block->cycles; }},
    SpecialRegister{"%laneid", [](const Context&, int lane, int) -> std::uint64_t { return lane; },
                    true},
    SpecialRegister{"%lanemask_eq",
                    [](const Context&, int lane, int) { return lanes_below(lane) + 1; }, true},
    SpecialRegister{"%lanemask_lt", [](const Context&, int lane, int) { return lanes_below(lane); },
                    true},
    SpecialRegister{"%lanemask_le",
                    [](const Context&, int lane, int) { return lanes_below(lane + 1); }, true},
    SpecialRegister{"%lanemask_ge",
                    [](const Context&, int lane, int) { return ~lanes_below(lane); }, true},
    SpecialRegister{"%lanemask_gt",
                    [](const Context&, int lane, int) { return ~lanes_below(lane + 1); }, true}};

[[gnu::always_inline]] inline void write_to_all(const Context& context, Operand output,
                                                std::uint64_t value) {
  Slot half;
  for (unsigned k = 0; k < output.slots; ++k) {
    fill_lanes(half, static_cast<std::uint32_t>(value >> (32 * k)));
    context.write(output.slot + k, half);
  }
}

[[gnu::always_inline]] inline void read_special_register(const Instruction& instruction,
                                                         const Context& context) {
  static_assert(kSpecialRegisters[0].name == "%tid");
  const SpecialRegister& special = kSpecialRegisters.at(instruction.detail / 3);
  const auto axis = static_cast<int>(instruction.detail % 3);
  const Operand output = instruction.outputs[0];
  if (!special.differs_by_lane) {
    write_to_all(context, output, special.read(context, 0, axis));
  } else if (&special == kSpecialRegisters.data() && output.slots == 1) {
    context.write(output.slot,
                  context.grid.thread_indices[context.warp->first_thread / kLanes].at(axis));
  } else {
    for_lanes(context.lanes,
              [&](int lane) { context.write(output, lane, special.read(context, lane, axis)); });
  }
}

}  // namespace

std::optional<std::uint32_t> special_register(std::string_view name) {
  const std::size_t dot = name.find('.');
  const auto* found =
      std::ranges::find(kSpecialRegisters, name.substr(0, dot), &SpecialRegister::name);
  const std::size_t axis =
      dot == std::string_view::npos ? 0 : std::string_view("xyz").find(name.substr(dot + 1));
  if (found == kSpecialRegisters.end() || axis > 2) return std::nullopt;
  return ((found - kSpecialRegisters.begin()) * 3) + axis;
}

void run_special_register(const Instruction& instruction, Context& context) {
  call_version<read_special_register>(context.takes_shortcuts, instruction, context);
}

void run_frame_address(const Instruction& instruction, Context& context) {
  write_to_all(
      context, instruction.outputs[0],
      context.grid.memory.local_base() + context.frame.first_byte + instruction.transfer.offset);
}

void run_pack(const Instruction& instruction, Context& context) {
  const unsigned bits = 8U * instruction.transfer.element_bytes;
  for_lanes(context.lanes, [&](int lane) {
    std::uint64_t value = 0;
    for (unsigned k = 0; k < instruction.transfer.elements; ++k)
      value |= (context.read(instruction.inputs[k], lane) & ((std::uint64_t{1} << bits) - 1))
               << (k * bits);
    context.write(instruction.outputs[0], lane, value);
  });
}

void run_unpack(const Instruction& instruction, Context& context) {
  for_lanes(context.lanes, [&](int lane) {
    const std::uint64_t value = context.read(instruction.inputs[0], lane);
    for (unsigned k = 0; k < instruction.transfer.elements; ++k)
      context.write(instruction.outputs[k], lane,
                    value >> (8 * k * instruction.transfer.element_bytes));
  });
}

void run_active_mask(const Instruction& instruction, Context& context) {
  write_to_all(context, instruction.outputs[0], context.lanes);
}

void run_fence(const Instruction& instruction, Context& context) {
  record_fence(context, instruction.detail != 0);
}

void run_sleep(const Instruction& instruction, Context& context) {
  context.block->cycles += context.read(instruction.inputs[0], std::countr_zero(context.lanes));
}

void run_texture_bytes(const Instruction& instruction, Context& context) {
  for_lanes(context.lanes, [&](int lane) {
    const Address texture = context.read(instruction.inputs[0], lane);
    const std::uint64_t bytes = context.grid.memory.texture_bytes(texture);
    if (bytes == 0) {
      report(context, FindingKind::kOutOfBounds, instruction.line,
             "This reads a texture object that does not exist. Make it with "
             "cudaCreateTextureObject(), and check the result.");
      throw Stop{Ending::kIllegalAddress};
    }
    context.write(instruction.outputs[0], lane, bytes);
  });
}

void run_trap(const Instruction& instruction, Context& context) {
  report(context, FindingKind::kAssertion, instruction.line,
         "A trap ended the kernel, in " + thread_name(context, std::countr_zero(context.lanes)) +
             ". Look at the condition that leads to this line.");
  throw Stop{Ending::kTrap};
}

void run_nothing(const Instruction& /*instruction*/, Context& /*context*/) {}

void run_unsupported(const Instruction& instruction, Context& context) {
  stop_unsupported(context, instruction, context.grid.code.unsupported[instruction.detail]);
}

}  // namespace spillway::vgpu
