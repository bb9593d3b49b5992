// Declaring flags. The parser is the library CLI11; only numbers are read in a stricter way.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "app/cli/flag_values.hpp"
#include "base/failure.hpp"

namespace spillway::app {

// CLI11 would read "0,1" as 1 and "010" as 8, so the number is read here and passed on in decimal.
template <class Number, class Value>
CLI::Option* add_number(CLI::App& app, const char* flag, Value& value, const char* type,
                        const std::string& help, Number low = std::numeric_limits<Number>::lowest(),
                        Number high = std::numeric_limits<Number>::max()) {
  const auto to_decimal = [=](const std::string& text) {
    using Widest = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
    Widest number{};
    if constexpr (std::is_integral_v<Number>) {
      number = whole_number_of(flag, text);
    } else {
      number = number_of(flag, text);
    }
    if (number < low || number > high)
      throw bad_input("{} takes a number from {:.10g} to {:.10g}, not '{}'.", flag,
                      static_cast<double>(low), static_cast<double>(high), text);
    return fmt::to_string(number);
  };
  return app.add_option(flag, value, help)->type_name(type)->transform(to_decimal);
}

}  // namespace spillway::app
