// Reading a flag's value exactly. These functions throw Error, naming the flag, rather than guess.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace spillway::app {

// A finite number with a decimal point, such as -0.5 or 1e-3.
double number_of(std::string_view flag, std::string_view text);

// Decimal, as in 1000 or 1_000, or hexadecimal, as in 0xc000.
std::int64_t whole_number_of(std::string_view flag, std::string_view text);

// What stands between the commas. In "1,024" and "0,05" the comma is part of one number, so an item
// after a comma cannot start with a zero and another digit.
std::vector<std::string_view> items_of(std::string_view flag, std::string_view text);

// Refuses an empty word, or a flag with nothing after its "=". A shell gives those for a variable
// that is not set.
void refuse_empty_values(std::span<const char* const> words);

}  // namespace spillway::app
