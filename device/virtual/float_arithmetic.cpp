// PTX's instructions for halves, floats and doubles. They round to nearest. Those that a card
// approximates are exact here, and numbers close to zero are never flushed to zero.
#include <cmath>

#include "device/virtual/arithmetic.hpp"
#include "device/virtual/include/spillway/library_functions.h"

namespace spillway::vgpu {
namespace {

// Halves are computed in double, in which their sums and products are exact.
template <class T>
using Working = std::conditional_t<std::is_same_v<T, Half>, double, T>;

template <class T>
[[gnu::always_inline]] inline bool is_nan(T a) {
  return std::isnan(static_cast<Working<T>>(a));
}

// NaN becomes zero.
template <class T>
[[gnu::always_inline]] inline T saturated(T a) {
  const T positive = a > 0 ? a : T{0};
  return positive < 1 ? positive : T{1};
}

template <class T>
[[gnu::always_inline]] inline T fused(T a, T b, T c) {
  if constexpr (std::is_same_v<T, float>) {
    return __builtin_fmaf(a, b, c);
  } else {
    return static_cast<T>(__builtin_fma(a, b, c));
  }
}

// A test that ends in u is also true if either number is NaN.
template <class T>
Form float_comparison(Opcode& opcode) {
  if (opcode.take("eq")) return fast_lanewise<T, T>(std::equal_to<>{});
  if (opcode.take("lt")) return fast_lanewise<T, T>(std::less<>{});
  if (opcode.take("le")) return fast_lanewise<T, T>(std::less_equal<>{});
  if (opcode.take("gt")) return fast_lanewise<T, T>(std::greater<>{});
  if (opcode.take("ge")) return fast_lanewise<T, T>(std::greater_equal<>{});
  if (opcode.take("neu")) return fast_lanewise<T, T>(std::not_equal_to<>{});
  if (opcode.take("ltu")) return fast_lanewise<T, T>([](T a, T b) { return !(a >= b); });
  if (opcode.take("leu")) return fast_lanewise<T, T>([](T a, T b) { return !(a > b); });
  if (opcode.take("gtu")) return fast_lanewise<T, T>([](T a, T b) { return !(a <= b); });
  if (opcode.take("geu")) return fast_lanewise<T, T>([](T a, T b) { return !(a < b); });
  if (opcode.take("ne")) return lanewise<T, T>([](T a, T b) { return a < b || a > b; });
  if (opcode.take("equ")) return lanewise<T, T>([](T a, T b) { return !(a < b) && !(a > b); });
  if (opcode.take("num")) return lanewise<T, T>([](T a, T b) { return !is_nan(a) && !is_nan(b); });
  if (opcode.take("nan")) return lanewise<T, T>([](T a, T b) { return is_nan(a) || is_nan(b); });
  return {};
}

template <class T>
Form library_form(Opcode& opcode) {
#define SPILLWAY_CALL(name) \
  if (opcode.take(#name)) return lanewise<T>([](T a) { return std::name(a); });
  SPILLWAY_FUNCTIONS_OF_ONE(SPILLWAY_CALL)
#undef SPILLWAY_CALL
#define SPILLWAY_CALL(name) \
  if (opcode.take(#name)) return lanewise<T, T>([](T a, T b) { return std::name(a, b); });
  SPILLWAY_FUNCTIONS_OF_TWO(SPILLWAY_CALL)
#undef SPILLWAY_CALL
  return {};
}

template <class T>
Form function_form(Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "library") return library_form<T>(opcode);
  if (name == "sqrt") return fast_lanewise<T>([](T a) { return std::sqrt(a); });
  if (name == "rsqrt") return fast_lanewise<T>([](T a) { return 1 / std::sqrt(a); });
  if (name == "rcp") return fast_lanewise<T>([](T a) { return 1 / a; });
  if (name == "copysign")
    return fast_lanewise<T, T>([](T sign, T a) { return std::copysign(a, sign); });
  if (name == "sin") return lanewise<T>([](T a) { return std::sin(a); });
  if (name == "cos") return lanewise<T>([](T a) { return std::cos(a); });
  if (name == "tanh") return lanewise<T>([](T a) { return std::tanh(a); });
  if (name == "ex2") return lanewise<T>([](T a) { return std::exp2(a); });
  if (name == "lg2") return lanewise<T>([](T a) { return std::log2(a); });
  return {};
}

// Of a number and NaN, both give the number.
template <class T>
Form extreme_form(bool is_minimum) {
  const auto minimum = [](T a, T b) {
    const T least = b < a ? b : a;
    return is_nan(a) ? b : least;
  };
  const auto maximum = [](T a, T b) {
    const T most = b > a ? b : a;
    return is_nan(a) ? b : most;
  };
  return is_minimum ? fast_lanewise<T, T>(minimum) : fast_lanewise<T, T>(maximum);
}

template <class T>
Form form_for_floats(Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "setp") return float_comparison<T>(opcode);
  if (name == "fma" && opcode.take("sat"))
    return fast_lanewise<T, T, T>([](T a, T b, T c) { return saturated(fused(a, b, c)); });
  if (name == "fma" || name == "mad")
    return fast_lanewise<T, T, T>([](T a, T b, T c) { return fused(a, b, c); });
  if (name == "add") return fast_lanewise<T, T>([](T a, T b) -> T { return a + b; });
  if (name == "sub") return fast_lanewise<T, T>([](T a, T b) -> T { return a - b; });
  if (name == "mul") return fast_lanewise<T, T>([](T a, T b) -> T { return a * b; });
  if (name == "div") return fast_lanewise<T, T>([](T a, T b) -> T { return a / b; });
  if (name == "neg") return fast_lanewise<T>([](T a) -> T { return -a; });
  if (name == "abs")
    return fast_lanewise<T>(
        [](T a) { return static_cast<T>(std::abs(static_cast<Working<T>>(a))); });
  if (name == "min" || name == "max") return extreme_form<T>(name == "min");
  if constexpr (!std::is_same_v<T, Half>) return function_form<T>(opcode);
  return {};
}

}  // namespace

Form float_form(Opcode& opcode) {
  if (!opcode.type().is_float()) return {};
  for (const char* modifier : {"rn", "approx", "full", "ftz"}) opcode.take(modifier);
  if (opcode.type().bits == 16) return form_for_floats<Half>(opcode);
  return opcode.type().bits == 32 ? form_for_floats<float>(opcode)
                                  : form_for_floats<double>(opcode);
}

}  // namespace spillway::vgpu
