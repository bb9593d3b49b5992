#include "device/virtual/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "device/virtual/findings.hpp"

namespace spillway::vgpu {
namespace {

constexpr std::size_t kDeepestCall = 2048;
constexpr std::uint32_t kMostLocalBytes = 512 << 10;

void copy_local(Warp& warp, Mask lanes, std::uint32_t to, std::uint32_t from, std::uint32_t bytes) {
  const bool has_whole_words = (to | from | bytes) % 4 == 0;
  for_lanes(lanes, [&](int lane) {
    for (std::uint32_t k = 0; k < bytes; k += has_whole_words ? 4 : 1) {
      if (has_whole_words) {
        std::memcpy(warp.local(lane, to + k), warp.local(lane, from + k), 4);
      } else {
        *warp.local(lane, to + k) = *warp.local(lane, from + k);
      }
    }
  });
}

std::uint32_t callee_of(Context& context, const Instruction& instruction, int lane) {
  const Code& code = context.grid.code;
  const Call& call = code.calls[instruction.detail];
  if (call.function != kNowhere) return call.function;
  const Address address = context.read(instruction.inputs[0], lane);
  const Region* region = context.grid.memory.find(address);
  if (region != nullptr && region->space == Space::kFunction && region->begin == address &&
      region->index < code.functions.size() && !code.functions[region->index].is_kernel &&
      code.functions[region->index].parameters.size() == call.arguments.size())
    return region->index;
  report(context, FindingKind::kOutOfBounds, instruction.line,
         fmt::format(
             "In {}, this calls through a pointer that is not the address of a device function. "
             "Take the address, or construct an object that has virtual functions, in device code.",
             thread_name(context, lane)));
  throw Stop{Ending::kIllegalAddress};
}

}  // namespace

void make_room_for(const Code& code, Warp& warp, const Frame& frame) {
  const Function& function = code.functions[frame.function];
  warp.registers.resize(
      std::max<std::size_t>(warp.registers.size(), frame.first_slot + function.slots));
  const std::size_t bytes = std::size_t{frame.first_byte + function.frame_bytes} * kLanes;
  warp.local_memory.resize(std::max(warp.local_memory.size(), bytes), kPoison);
}

void call_function(Context& context, const Instruction& instruction, Path& path) {
  const Code& code = context.grid.code;
  Warp& warp = *context.warp;
  const Frame caller = path.frame;
  const Function& from = code.functions[caller.function];
  const Frame frame{callee_of(context, instruction, std::countr_zero(path.lanes)),
                    caller.first_slot + from.slots, caller.first_byte + from.frame_bytes, path.pc};
  const Function& callee = code.functions[frame.function];
  if (path.callers.size() >= kDeepestCall ||
      frame.first_byte + callee.frame_bytes > kMostLocalBytes) {
    report(
        context, FindingKind::kOutOfBounds, instruction.line,
        fmt::format("The stack of {} is full after {} nested calls. Check that the recursion ends.",
                    thread_name(context, std::countr_zero(path.lanes)), path.callers.size() + 1));
    throw Stop{Ending::kIllegalAddress};
  }
  make_room_for(code, warp, frame);
  const Call& call = code.calls[instruction.detail];
  for (std::size_t k = 0; k < std::min(call.arguments.size(), callee.parameters.size()); ++k) {
    copy_local(warp, path.lanes, frame.first_byte + callee.parameters[k].offset,
               caller.first_byte + call.arguments[k].offset,
               std::min(call.arguments[k].bytes, callee.parameters[k].bytes));
  }
  path.callers.push_back(std::exchange(path.frame, frame));
  path.pc = callee.begin;
}

void return_from_function(const Code& code, Warp& warp, Path& path) {
  const Frame frame = std::exchange(path.frame, path.callers.back());
  path.callers.pop_back();
  const FrameRange from = code.functions[frame.function].result;
  const FrameRange to = code.calls[code.instructions[frame.call_pc].detail].result;
  copy_local(warp, path.lanes, path.frame.first_byte + to.offset, frame.first_byte + from.offset,
             std::min(from.bytes, to.bytes));
  path.pc = frame.call_pc + 1;
}

}  // namespace spillway::vgpu
