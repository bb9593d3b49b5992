// PTX's cvt. The common conversions each have their own handler. All others go through one slower
// handler, and through `long double`, which holds every 64-bit integer and every double exactly.
#include <algorithm>
#include <cmath>

#include "device/virtual/arithmetic.hpp"

namespace spillway::vgpu {
namespace {

// To a whole number.
enum class Rounding : std::uint8_t { kNone, kNearest, kTowardZero, kDown, kUp };

// This is the instruction's `detail`.
struct Conversion {
  char to_kind;
  char from_kind;
  std::uint8_t to_bytes : 4;
  std::uint8_t from_bytes : 4;
  Rounding rounding : 4;
  std::uint8_t saturates : 4;
};

// Only the low `bytes` of `bits` count.
std::uint64_t extended(std::uint64_t bits, char kind, unsigned bytes) {
  const unsigned unused = 64 - (8 * bytes);
  return kind == 's' ? static_cast<std::int64_t>(bits << unused) >> unused
                     : bits << unused >> unused;
}

long double number_in(std::uint64_t bits, char kind, unsigned bytes) {
  if (kind == 's') return static_cast<std::int64_t>(extended(bits, kind, bytes));
  if (kind != 'f') return extended(bits, kind, bytes);
  if (bytes == 2) return static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits)));
  return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                    : std::bit_cast<double>(bits);
}

// An integer gets the nearest value that it can hold. NaN gives zero, but from a double, and for a
// 64-bit integer, a card gives only the top bit.
std::uint64_t bits_of(long double number, const Conversion& conversion) {
  const unsigned bytes = conversion.to_bytes;
  if (conversion.to_kind == 'f') {
    if (conversion.saturates != 0) number = number > 0 ? std::min(number, 1.0L) : 0;
    if (bytes == 2) return std::bit_cast<std::uint16_t>(static_cast<Half>(number));
    return bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                      : std::bit_cast<std::uint64_t>(static_cast<double>(number));
  }
  const std::uint64_t top_bit = std::uint64_t{1} << ((8 * bytes) - 1);
  if (std::isnan(number))
    return bytes == 8 || conversion.from_bytes == 8 ? extended(top_bit, conversion.to_kind, bytes)
                                                    : 0;
  const long double half_range = top_bit;
  if (conversion.to_kind == 's')
    return static_cast<std::int64_t>(std::clamp(number, -half_range, half_range - 1));
  return static_cast<std::uint64_t>(std::clamp(number, 0.0L, (2 * half_range) - 1));
}

std::uint64_t converted(std::uint64_t bits, const Conversion& conversion) {
  if (conversion.to_kind != 'f' && conversion.from_kind != 'f' && conversion.saturates == 0)
    return extended(extended(bits, conversion.from_kind, conversion.from_bytes), conversion.to_kind,
                    conversion.to_bytes);
  long double number = number_in(bits, conversion.from_kind, conversion.from_bytes);
  if (conversion.rounding == Rounding::kNearest) number = std::rint(number);
  if (conversion.rounding == Rounding::kTowardZero) number = std::trunc(number);
  if (conversion.rounding == Rounding::kDown) number = std::floor(number);
  if (conversion.rounding == Rounding::kUp) number = std::ceil(number);
  return bits_of(number, conversion);
}

void run_any_conversion(const Instruction& instruction, Context& context) {
  const auto conversion = std::bit_cast<Conversion>(instruction.detail);
  for_lanes(context.lanes, [&](int lane) {
    context.write(instruction.outputs[0], lane,
                  converted(context.read(instruction.inputs[0], lane), conversion));
  });
}

template <class To, class From>
Form plain_conversion() {
  return fast_lanewise<From>([](From a) { return static_cast<To>(a); });
}

[[gnu::always_inline]] inline std::int32_t clamped_to_int(float whole) {
  constexpr float kTooLarge = 2147483648.0F;
  const float in_range = whole > -kTooLarge && whole < kTooLarge ? whole : 0;
  const std::int32_t low = whole <= -kTooLarge ? std::numeric_limits<std::int32_t>::min()
                                               : static_cast<std::int32_t>(in_range);
  return whole >= kTooLarge ? std::numeric_limits<std::int32_t>::max() : low;
}

Form common_conversion(std::string_view types, Rounding rounding) {
  if (types == "s32.f32" && rounding == Rounding::kTowardZero)
    return fast_lanewise<float>([](float a) { return clamped_to_int(a); });
  if (types == "s32.f32" && rounding == Rounding::kDown)
    return fast_lanewise<float>([](float a) { return clamped_to_int(std::floor(a)); });
  if (rounding != Rounding::kNone) return {};
  if (types == "u64.u32")
    return fast_lanewise<std::uint32_t>([](std::uint32_t a) { return Halves{a, 0}; });
  if (types == "s64.s32")
    return fast_lanewise<std::uint32_t>([](std::uint32_t a) { return Halves{a, 0 - (a >> 31U)}; });
  if (types == "u32.u64" || types == "u16.u32")
    return plain_conversion<std::uint32_t, std::uint32_t>();
  if (types == "u32.u16") return plain_conversion<std::uint32_t, std::uint16_t>();
  if (types == "u64.u16")
    return fast_lanewise<std::uint32_t>([](std::uint32_t a) { return Halves{a & 0xffffU, 0}; });
  if (types == "s32.s16") return plain_conversion<std::int32_t, std::int16_t>();
  if (types == "f32.s32") return plain_conversion<float, std::int32_t>();
  if (types == "f32.u32") return plain_conversion<float, std::uint32_t>();
  if (types == "f64.s32") return plain_conversion<double, std::int32_t>();
  if (types == "f64.f32") return plain_conversion<double, float>();
  if (types == "f32.f64") return plain_conversion<float, double>();
  return {};
}

}  // namespace

Form conversion_form(Opcode& opcode) {
  const Type to = opcode.type(0);
  const Type from = opcode.type(1);
  if (opcode.name() != "cvt" || from.kind == 0 || std::max(to.bits, from.bits) > 64) return {};
  opcode.take("rn");
  opcode.take("ftz");
  Conversion conversion{to.kind, from.kind, 0, 0, Rounding::kNone, 0};
  conversion.to_bytes = to.bits / 8;
  conversion.from_bytes = from.bits / 8;
  conversion.saturates = opcode.take("sat") ? 1 : 0;
  if (opcode.take("rni")) conversion.rounding = Rounding::kNearest;
  if (opcode.take("rzi")) conversion.rounding = Rounding::kTowardZero;
  if (opcode.take("rmi")) conversion.rounding = Rounding::kDown;
  if (opcode.take("rpi")) conversion.rounding = Rounding::kUp;

  const std::string types =
      to.kind + std::to_string(to.bits) + '.' + from.kind + std::to_string(from.bits);
  if (types == "f32.f32" && conversion.saturates != 0 && conversion.rounding == Rounding::kNone)
    return fast_lanewise<float>([](float a) { return a > 0 ? std::min(a, 1.0F) : 0.0F; });
  Form common = conversion.saturates == 0 ? common_conversion(types, conversion.rounding) : Form{};
  if (common.run != nullptr) return common;
  // This handler fills an output register of any width, which zero says.
  return {run_any_conversion, 0, {conversion.from_bytes}, std::bit_cast<std::uint32_t>(conversion)};
}

}  // namespace spillway::vgpu
