#include "sim/scene/table_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace spillway {
namespace {

// Instruments write 9.9e37 for a value that they could not measure.
constexpr double kLargestCell = 1e30;

// A row may start with a spreadsheet's "#DIV/0!" or "#####", and must not vanish as a comment.
bool starts_with_an_error(std::string_view line) {
  const std::size_t end = line.find_first_of(kTableSeparators);
  if (end == std::string_view::npos || end < 2 || !line.starts_with('#')) return false;
  const std::string_view cell = line.substr(1, end - 1);
  const bool is_error = cell == "N/A" || cell == "NV" || cell.ends_with('!') ||
                        cell.ends_with('?') || (cell.starts_with("##") && cell.ends_with('#'));
  const std::string_view rest = line.substr(end + 1);
  return is_error && std::ranges::any_of(cells_of(rest, line[end]), [](const std::string& other) {
           return number_in(other).has_value();
         });
}

}  // namespace

std::vector<TableLine> table_lines(std::string_view text) {
  std::vector<TableLine> lines;
  int number = 0;
  for (std::string_view line : lines_of(text)) {
    ++number;
    line = trimmed(line);
    const bool is_comment = (line.starts_with('#') && !starts_with_an_error(line)) ||
                            line.starts_with('%') || line.starts_with("//");
    line = trimmed(is_comment ? line.substr(std::min(line.find_first_not_of("#%/"), line.size()))
                              : line.substr(0, line.find(" # ")));
    const bool is_rule = has(line, "---") || has(line, "===");
    if (line.find_first_not_of(is_rule ? " \t,;|-=+:" : " \t,;|\"") != std::string_view::npos)
      lines.push_back({number, line, is_comment});
  }
  return lines;
}

char separator_in(std::string_view row) {
  const auto* found = std::ranges::find_if(
      kTableSeparators, [&](char separator) { return has(row, {&separator, 1}); });
  return found != kTableSeparators.end() ? *found : ' ';
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter != separator || quoted) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string cell) {
  if (cell.starts_with("\u2212")) cell.replace(0, 3, "-");
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.erase(0, 1);
  std::ranges::replace(cell, ',', '.');
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto parsed = std::from_chars(cell.data(), end, value);
  const bool whole = parsed.ec == std::errc{} && parsed.ptr == end;
  return whole && std::abs(value) < kLargestCell ? std::optional(value) : std::nullopt;
}

}  // namespace spillway
