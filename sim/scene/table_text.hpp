// The lines, cells and numbers of a table, as spreadsheets, loggers and scripts write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

// In the order in which they are tried. A space stands for any number of them.
constexpr std::string_view kTableSeparators = ";\t|, ";

struct TableLine {
  int number;             // in the file, from 1
  std::string_view text;  // trimmed, and without the mark of a comment
  bool is_comment;
};

// Leaves out lines that hold only separators and rules. The views point into the argument.
std::vector<TableLine> table_lines(std::string_view text);

// The first of kTableSeparators that the row has. So beside a semicolon or a tab, commas are
// decimal marks.
char separator_in(std::string_view row);

// Trimmed and unquoted, without the empty cells at the end.
std::vector<std::string> cells_of(std::string_view line, char separator);

// With a decimal point or a decimal comma. Empty unless the whole cell is one number.
std::optional<double> number_in(std::string cell);

}  // namespace spillway
