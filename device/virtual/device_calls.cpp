#include "device/virtual/device_calls.hpp"

#include <fmt/printf.h>

#include <cstring>

#include "base/text.hpp"
#include "device/virtual/findings.hpp"
#include "device/virtual/memory_access.hpp"

namespace spillway::vgpu {
namespace {

constexpr std::uint64_t kLargestHeapBlock = std::uint64_t{1} << 30U;
constexpr std::size_t kMostPrintedBytes = std::size_t{64} << 20U;

// One lane's call.
class LaneCall {
 public:
  LaneCall(const Instruction& instruction, Context& context, int lane)
      : instruction_(instruction),
        context_(context),
        call_(context.grid.code.calls[instruction.detail]),
        lane_(lane) {}

  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    std::uint64_t value = 0;
    const FrameRange range = call_.arguments.at(index);
    std::memcpy(&value, in_frame(range), range.bytes);
    return value;
  }
  void give(std::uint64_t value) const {
    if (call_.result.bytes > 0) std::memcpy(in_frame(call_.result), &value, call_.result.bytes);
  }

  [[nodiscard]] std::uint64_t load(Address address, unsigned bytes) const {
    return read_memory(context_, instruction_, lane_, address, bytes);
  }
  [[nodiscard]] std::string text_at(Address address) const {
    std::string text;
    while (const auto character = static_cast<char>(load(address++, 1))) text += character;
    return text;
  }

 private:
  [[nodiscard]] std::byte* in_frame(FrameRange range) const {
    return context_.warp->local(lane_, context_.frame.first_byte + range.offset);
  }

  const Instruction& instruction_;
  Context& context_;
  const Call& call_;
  int lane_;
};

// The values of a printf lie one after another in memory, each at a multiple of its size.
class PrintedValues {
 public:
  PrintedValues(const LaneCall& call, Address first) : call_(call), next_(first) {}

  // `conversion` is as "%-8.3lf".
  std::string format(std::string conversion) {
    for (std::size_t star = conversion.find('*'); star != std::string::npos;
         star = conversion.find('*'))
      conversion.replace(star, 1, std::to_string(static_cast<int>(take(4))));
    const std::string letter(1, conversion.back());
    if (letter == "%") return "%";
    if (letter == "s") return fmt::sprintf(conversion, call_.text_at(take(8)));
    if (letter == "p") return fmt::format("{:#x}", take(8));
    if (has("aAeEfFgG", letter)) return fmt::sprintf(conversion, std::bit_cast<double>(take(8)));
    if (conversion.find_first_of("lzjt") != std::string::npos)
      return fmt::sprintf(conversion, static_cast<std::int64_t>(take(8)));
    return fmt::sprintf(conversion, static_cast<int>(take(4)));
  }
  [[nodiscard]] int taken() const { return taken_; }

 private:
  std::uint64_t take(unsigned bytes) {
    next_ = ((next_ + bytes - 1) / bytes * bytes) + bytes;
    ++taken_;
    return call_.load(next_ - bytes, bytes);
  }

  const LaneCall& call_;
  Address next_;
  int taken_ = 0;
};

void run_printf(const Instruction& instruction, Context& context) {
  context.require_order();
  std::string& printed = context.grid.result.printed;
  for_lanes(context.lanes, [&](int lane) {
    const LaneCall call(instruction, context, lane);
    const std::string format = call.text_at(call.argument(0));
    PrintedValues values(call, call.argument(1));
    for (std::size_t at = 0; at < format.size(); ++at) {
      const std::size_t end = format[at] == '%'
                                  ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1)
                                  : std::string::npos;
      if (end == std::string::npos || !has("%cdiouxXspaAeEfFgG", format.substr(end, 1))) {
        printed += format[at];
        continue;
      }
      try {
        printed += values.format(format.substr(at, end + 1 - at));
      } catch (const fmt::format_error&) {
        stop_unsupported(context, instruction,
                         fmt::format("the format '{}' in printf", format.substr(at, end + 1 - at)));
      }
      at = end;
    }
    call.give(values.taken());
  });
  if (printed.size() > kMostPrintedBytes)
    stop_unsupported(context, instruction, "more than 64 MiB of output from one launch");
}

void run_failed_assertion(const Instruction& instruction, Context& context) {
  const int lane = std::countr_zero(context.lanes);
  const LaneCall call(instruction, context, lane);
  report(context, FindingKind::kAssertion, instruction.line,
         fmt::format("The assertion `{}` failed in {}. Print the values that it tests, to see why.",
                     call.text_at(call.argument(0)), thread_name(context, lane)));
  throw Stop{Ending::kAssertion};
}

void run_malloc(const Instruction& instruction, Context& context) {
  context.require_order();
  const SourceLine& place = context.grid.code.lines[instruction.line];
  for_lanes(context.lanes, [&](int lane) {
    const LaneCall call(instruction, context, lane);
    const std::uint64_t bytes = call.argument(0);
    call.give(bytes > kLargestHeapBlock
                  ? 0
                  : context.grid.memory
                        .allocate(Space::kGlobal, bytes,
                                  fmt::format("the array from malloc() at line {}", place.line))
                        .begin);
  });
}

void run_free(const Instruction& instruction, Context& context) {
  context.require_order();
  for_lanes(context.lanes, [&](int lane) {
    const Address address = LaneCall(instruction, context, lane).argument(0);
    if (address == 0) return;
    Region* region = context.grid.memory.find(address);
    if (region == nullptr || region->begin != address || region->is_freed ||
        !region->name.starts_with("the array from malloc")) {
      report(context, FindingKind::kOutOfBounds, instruction.line,
             fmt::format("In {}, free() gets a pointer that malloc() in a kernel did not give, or "
                         "that is already free. Free each pointer once.",
                         thread_name(context, lane)));
      throw Stop{Ending::kIllegalAddress};
    }
    context.grid.memory.release(*region);
  });
}

}  // namespace

Handler provided_function(std::string_view name) {
  if (name == "vprintf") return run_printf;
  if (name == "__assertfail") return run_failed_assertion;
  if (name == "malloc") return run_malloc;
  return name == "free" ? run_free : nullptr;
}

}  // namespace spillway::vgpu
