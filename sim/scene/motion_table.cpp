// Reading a motion table. What could be read in two ways is refused, and no line that may name the
// columns or give their units is passed over in silence.
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <tuple>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "sim/scene/motion.hpp"
#include "sim/scene/table_text.hpp"

namespace spillway {
namespace {

using Cells = std::vector<std::string>;

// A column is one of these, or x, y or z: 0, 1 or 2.
constexpr int kAngle = 3;
constexpr int kTime = -1;
constexpr int kUnnamed = -2;  // the first column only: empty, or the row numbers that pandas writes

constexpr double kShortestInterval = 1e-12;  // s

// The first is the one that messages name. \xB0 is the degree sign as Windows saves it.
std::vector<std::string_view> units_for(int column) {
  if (column == kTime) return {"s", "sec", "secs", "second", "seconds"};
  if (column == kAngle) return {"degrees", "degree", "deg", "\u00b0", "\xB0"};
  return {"m", "metres", "meters", "metre", "meter"};
}

// "[m]", "(m)", "_m" and "in m" all give "m".
std::string bare_unit(std::string_view text) {
  text = trimmed(text);
  std::string unit = lowered(std::string(text.starts_with("in ") ? text.substr(3) : text));
  std::erase_if(unit, [](char c) { return has(" _()[]/-", {&c, 1}); });
  return unit;
}

// Also true for the common units that a table must not use.
bool is_unit(std::string_view text) {
  constexpr std::array kOthers = {"ms", "us", "ns",   "min",    "h",  "km",  "cm",     "mm",
                                  "um", "in", "inch", "inches", "ft", "rad", "radians"};
  const std::string unit = bare_unit(text);
  return std::ranges::count(kOthers, unit) > 0 ||
         std::ranges::any_of(std::array{kTime, kAngle, 0}, [&](int column) {
           return std::ranges::count(units_for(column), unit) > 0;
         });
}

// Of a column, such as "Time (s)", "x [m]" or "angle_deg".
struct Title {
  explicit Title(const std::string& text)
      : name(lowered(text.substr(0, text.find_first_of(" _([/")))),
        unit(trimmed(std::string_view(text).substr(name.size()))) {}

  [[nodiscard]] bool has_known_name() const {
    return name == "t" || name == "time" || name == "x" || name == "y" || name == "z" ||
           name == "angle";
  }
  // A sentence such as "time series" is not a title.
  [[nodiscard]] bool is_known() const {
    return has_known_name() && (unit.empty() || unit.find_first_of("_([/") == 0 || is_unit(unit));
  }

  std::string name;
  std::string unit;
};

std::size_t numbers_among(const Cells& cells) {
  return std::ranges::count_if(cells, [](const auto& cell) { return number_in(cell).has_value(); });
}

std::size_t filled_among(const Cells& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

bool is_all_numbers(const Cells& cells) {
  return numbers_among(cells) >= 2 && numbers_among(cells) == filled_among(cells);
}

// Without a label such as "columns:".
std::string_view without_label(const TableLine& line) {
  const bool has_label = line.text.find(':') < line.text.find_first_of(",;\t|([");
  return has_label ? trimmed(text_after(line.text, ":")) : line.text;
}

// A line of text, read as the names of the columns. Its separator need not be the rows'.
struct Heading {
  const TableLine* line = nullptr;
  char separator = ' ';
  Cells titles = {};
  std::size_t known = 0;

  [[nodiscard]] bool is_all_known() const { return known >= 2 && known == filled_among(titles); }
  // Of two lines that may be the heading, the greater is taken.
  [[nodiscard]] auto rank() const {
    return std::tuple(is_all_known(), !line->is_comment, known, line->number);
  }
};

// Between spaces, "x [m]" is still one title.
Cells titles_of(std::string_view text, char separator) {
  Cells titles;
  for (std::string cell : cells_of(text, separator)) {
    cell.erase(0, cell.find_first_not_of("# "));  // a spreadsheet takes NumPy's "# t" for a name
    if (separator == ' ' && !titles.empty() && cell.find_first_of("([") == 0) {
      titles.back() += " " + cell;
    } else {
      titles.push_back(cell);
    }
  }
  return titles;
}

// With the separator that gives the most known names.
Heading heading_of(const TableLine& line) {
  Heading best;
  for (const char separator : kTableSeparators) {
    Heading heading{&line, separator, titles_of(without_label(line), separator)};
    heading.known = std::ranges::count_if(heading.titles,
                                          [](const auto& text) { return Title(text).is_known(); });
    if (best.titles.size() < 2 || (heading.titles.size() >= 2 && heading.known > best.known))
      best = std::move(heading);
  }
  return best;
}

class TableReader {
 public:
  TableReader(const std::filesystem::path& path, int dimension)
      : file_(path), dimension_(dimension) {}

  MotionTable read(std::string_view text) {
    const std::vector<TableLine> lines = table_lines(text);
    if (lines.empty()) fail(1, "there are no rows");
    const auto first_full_row = measure_rows(lines);

    Heading heading;
    for (const TableLine& line : std::span(lines.begin(), first_full_row)) {
      const Heading other = heading_of(line);
      if (may_name_columns(other) && (heading.line == nullptr || other.rank() > heading.rank()))
        heading = other;
    }
    if (heading.line != nullptr) {
      columns_ = columns_of(heading);
    } else if (first_full_row != lines.end()) {
      assume_names(*first_full_row);
    } else {
      fail(lines.back().number, "a motion needs at least two rows of numbers");
    }

    for (const TableLine& line : lines) {
      if (!rows_.empty()) {
        line.is_comment ? require_same_names(line) : read_row(line);
      } else if (&line != heading.line) {
        read_above_rows(line, heading.line);
      }
    }
    if (rows_.size() < 2) fail(lines.back().number, "a motion needs at least two rows of numbers");
    return {std::move(times_), std::move(rows_), std::move(warning_)};
  }

 private:
  [[noreturn]] void fail(int line, const std::string& problem) const {
    throw bad_input("{}:{}: {}.", file_, line, problem);
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    if (dimension_ == 2) return {"t", "x", "y", "angle"};
    return {"t", "x", "y", "z", "angle"};
  }

  // The last row of numbers shows the separator and the width. Returns the first row like it.
  std::vector<TableLine>::const_iterator measure_rows(const std::vector<TableLine>& lines) {
    for (const TableLine& line : lines | std::views::reverse) {
      if (line.is_comment) continue;
      const char separator = separator_in(line.text);
      const Cells cells = cells_of(line.text, separator);
      if (width_ == 0 || is_all_numbers(cells)) {
        separator_ = separator;
        width_ = cells.size();
      }
      if (is_all_numbers(cells)) break;
    }
    return std::ranges::find_if(lines, [&](const TableLine& line) {
      const Cells cells = cells_of(line.text, separator_);
      return !line.is_comment && cells.size() == width_ && is_all_numbers(cells);
    });
  }

  // True also for a heading with a mistake in it, which must be reported and not skipped.
  [[nodiscard]] bool may_name_columns(const Heading& heading) const {
    const Cells& titles = heading.titles;
    if (titles.size() < 2 || numbers_among(titles) > 0) return false;
    if (2 * heading.known > titles.size()) return true;
    if (titles.size() != width_) return false;
    if (lowered(titles[0]) == "t") return true;
    if (!heading.line->is_comment) return heading.separator != ' ' || separator_ == ' ';
    return heading.separator != ' ' && std::ranges::all_of(titles, [](const std::string& text) {
             const Title title(text);
             return title.unit.empty() || title.unit.find_first_of("_([/") == 0;
           });
  }

  void require_unit(int column, std::string_view text, int line) const {
    const std::vector<std::string_view> units = units_for(column);
    const std::string unit = bare_unit(text);
    if (column == kUnnamed || unit.empty() || std::ranges::count(units, unit) > 0) return;
    const std::string_view name = names().at(column + (dimension_ == 2 && column >= 2 ? 0 : 1));
    fail(line, fmt::format("the column '{}' must be in {}, not '{}'", name, units[0], text));
  }

  [[nodiscard]] int column_named(const std::string& text, int line) const {
    const Title title(text);
    if (!title.has_known_name()) {
      fail(line, fmt::format("'{}' is not a known column.{} Known: {}", text,
                             did_you_mean(title.name, names()), fmt::join(names(), ", ")));
    }
    int column = title.name == "y" && dimension_ == 2 ? 2 : title.name[0] - 'x';
    if (title.name.starts_with('t')) column = kTime;
    if (title.name == "angle") column = kAngle;
    require_unit(column, title.unit, line);
    return column;
  }

  [[nodiscard]] std::vector<int> columns_of(const Heading& heading) const {
    const int line = heading.line->number;
    std::vector<int> columns;
    for (const std::string& title : heading.titles) {
      const int column = title.empty() && columns.empty() ? kUnnamed : column_named(title, line);
      if (std::ranges::count(columns, column) > 0)
        fail(line, fmt::format("'{}' repeats a column", title));
      columns.push_back(column);
    }
    if (std::ranges::count(columns, kTime) == 0) fail(line, "there is no column 't'");
    return columns;
  }

  void assume_names(const TableLine& line) {
    if (std::cmp_not_equal(width_, dimension_ + 1)) {
      fail(line.number,
           fmt::format("{} columns could mean several things. Name them in a row above, from: {}",
                       width_, fmt::join(names(), ", ")));
    }
    columns_ = dimension_ == 2 ? std::vector{kTime, 0, 2} : std::vector{kTime, 0, 1, 2};
  }

  // Such a line is the first row, a row of units, or a remark such as "Sample rate,100".
  void read_above_rows(const TableLine& line, const TableLine* heading) {
    const Cells cells = cells_of(line.text, separator_);
    const bool is_under_names = heading != nullptr && line.number > heading->number;
    const bool is_like_a_row = numbers_among(cells) > 0 && cells.size() == columns_.size();
    if (!line.is_comment) {
      if (is_under_names ? numbers_among(cells) > 0
                         : heading == nullptr && (is_like_a_row || number_in(cells[0]))) {
        read_row(line);
        return;
      }
      if (is_like_a_row && is_all_numbers(cells))
        fail(line.number, "this row of numbers is above the names of the columns");
    }
    if (read_units(line)) return;
    if (is_under_names && !line.is_comment) {
      // Its cells are not all units, so this names the first that is wrong.
      require_units(cells, line.number);
    } else if (heading == nullptr) {
      warning_ = fmt::format(
          "No line of '{}' names its columns, so they are read as {}, in seconds and metres. If "
          "line "
          "{} was meant to name them, use the names {}.",
          file_, dimension_ == 2 ? "t, x and y" : "t, x, y and z", line.number,
          fmt::join(names(), ", "));
    }
  }

  // Returns whether the line is a row of units.
  [[nodiscard]] bool read_units(const TableLine& line) const {
    return std::ranges::any_of(kTableSeparators, [&](char separator) {
      const Cells cells = cells_of(without_label(line), separator);
      const bool has_units = cells.size() == columns_.size() &&
                             2 * std::ranges::count_if(cells, is_unit) > std::ssize(cells);
      if (has_units) require_units(cells, line.number);
      return has_units;
    });
  }

  void require_units(const Cells& cells, int line) const {
    if (cells.size() > columns_.size())
      fail(line, "the line under the names must hold their units, or numbers");
    for (std::size_t k = 0; k < cells.size(); ++k) require_unit(columns_[k], cells[k], line);
  }

  // Tables that were joined have a heading each.
  void require_same_names(const TableLine& comment) const {
    const Heading heading = heading_of(comment);
    if (heading.is_all_known() && heading.titles.size() == columns_.size() &&
        columns_of(heading) != columns_)
      fail(comment.number, "this comment names other columns than the rows above it have");
  }

  void read_row(const TableLine& line) {
    const Cells cells = cells_of(line.text, separator_);
    if (cells.size() != columns_.size()) {
      const bool may_be_decimal_commas = separator_ == ',' && cells.size() > columns_.size();
      fail(line.number,
           fmt::format("there are {} values, but {} columns{}", cells.size(), columns_.size(),
                       may_be_decimal_commas
                           ? ". With decimal commas, separate the columns by semicolons"
                           : ""));
    }
    glm::dvec4& row = rows_.emplace_back(0);
    double& time = times_.emplace_back();
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (columns_[k] != kUnnamed)
        (columns_[k] == kTime ? time : row[columns_[k]]) = value_in(cells[k], line.number);
    }
    if (times_.size() > 1 && !(time - times_.end()[-2] >= kShortestInterval))
      fail(line.number, "times must rise from row to row");
  }

  double value_in(const std::string& cell, int line) {
    const std::optional<double> value = number_in(cell);
    if (!value)
      fail(line,
           fmt::format("'{}' is not a finite number, with one decimal mark and no unit", cell));
    for (const char mark : {'.', ','}) {
      if (cell.find(mark) == std::string::npos) continue;
      if (mark_ != 0 && mark_ != mark)
        fail(line,
             "the table has both decimal points and decimal commas, so one may group thousands");
      mark_ = mark;
    }
    return *value;
  }

  std::string file_;
  int dimension_;
  char separator_ = ',';
  std::size_t width_ = 0;  // cells in a row
  char mark_ = 0;
  std::vector<int> columns_;
  std::vector<double> times_;
  std::vector<glm::dvec4> rows_;
  std::string warning_;
};

}  // namespace

MotionTable read_motion_table(const std::filesystem::path& path, int dimension) {
  return TableReader(path, dimension).read(read_text(path, 16 << 20));
}

}  // namespace spillway
