#include "app/cli/flag_values.hpp"

#include <cctype>
#include <charconv>
#include <cmath>

#include "base/failure.hpp"
#include "base/text.hpp"

namespace spillway::app {
namespace {

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

// Without blanks around it, a plus before it, or the marks between its groups of three digits.
std::string plain_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string plain;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const std::string_view rest = text.substr(k + 1);
    const bool is_group_mark = (text[k] == '_' || text[k] == '\'') && k > 0 &&
                               is_digit(text[k - 1]) &&
                               rest.substr(0, rest.find_first_not_of("0123456789")).size() == 3;
    if (!is_group_mark) plain += text[k];
  }
  return plain;
}

template <class Number, class... Format>
bool reads_as(std::string_view text, Number& number, Format... format) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format...);
  return error == std::errc{} && end == text.end();
}

}  // namespace

double number_of(std::string_view flag, std::string_view text) {
  double number = 0;
  if (reads_as(plain_number(text), number) && std::isfinite(number)) return number;
  throw bad_input("{} takes a finite number, not '{}'.{}", flag, text,
                  has(text, ",") ? " Write decimals with a point, and use no comma." : "");
}

std::int64_t whole_number_of(std::string_view flag, std::string_view text) {
  const std::string plain = plain_number(text);
  const bool is_hexadecimal = plain.starts_with("0x") && !has(plain, "-");
  std::int64_t number = 0;
  if (reads_as(plain.substr(is_hexadecimal ? 2 : 0), number, is_hexadecimal ? 16 : 10))
    return number;
  throw bad_input("{} takes a whole number in digits, such as 1000, not '{}'.", flag, text);
}

std::vector<std::string_view> items_of(std::string_view flag, std::string_view text) {
  const std::vector<std::string_view> items = split(text, ',');
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::string_view item = items[k];
    if (item.empty())
      throw bad_input("{} takes no empty item between its commas, as in '{}'.", flag, text);
    if (k > 0 && item.size() > 1 && item[0] == '0' && is_digit(item[1])) {
      throw bad_input(
          "In {} {}, a comma separates two values. Write one number with no comma, and its "
          "decimals after a point.",
          flag, text);
    }
  }
  return items;
}

void refuse_empty_values(std::span<const char* const> words) {
  std::string_view before;
  for (const std::string_view word : words) {
    const bool ends_at_equals = word.starts_with("--") && word.find('=') == word.size() - 1;
    const std::string_view flag = ends_at_equals ? word.substr(0, word.size() - 1) : before;
    before = word;
    // An empty --against compares the settings with themselves, which shows a timing's noise.
    if ((!word.empty() && !ends_at_equals) || (word.empty() && flag == "--against")) continue;
    throw bad_input("{} is empty. Is a variable of the shell not set?",
                    flag.starts_with('-') ? fmt::format("The value of {}", flag) : "An argument");
  }
}

}  // namespace spillway::app
