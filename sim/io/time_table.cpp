#include "sim/io/time_table.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <ranges>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace spillway {

bool continue_table(const std::filesystem::path& path, std::span<const std::string> columns,
                    double time, std::string_view what) {
  bool has_rows = false;
  const std::string plain_heading = fmt::format("time_s,{}", fmt::join(columns, ","));
  std::string heading = "time_s";
  for (const std::string& column : columns) heading += "," + without_formulas(column);
  std::string rows = heading + "\n";
  if (std::filesystem::exists(path)) {
    const std::string text = read_text(path, std::size_t{1} << 32);
    const std::vector<std::string_view> lines =
        lines_of(std::string_view(text).substr(0, text.find_last_of("\r\n") + 1));
    if (!lines.empty() && lines[0] != heading && lines[0] != plain_heading) {
      throw bad_input(
          "'{}' has other columns than the scene's {}. Resume into another folder, with "
          "--output.",
          path.string(), what);
    }
    for (const std::string_view line : lines | std::views::drop(1)) {
      // A line that is not a row is the user's note. A power cut can leave zero bytes.
      double row_time = 0;
      const bool is_row = std::from_chars(line.begin(), line.end(), row_time).ec == std::errc{};
      if (row_time > time || line.find('\0') != std::string_view::npos) continue;
      rows.append(line) += '\n';
      has_rows = has_rows || is_row;
    }
  }
  if (!columns.empty()) write_file(path, rows);
  return has_rows;
}

std::string table_row(double time, std::span<const double> values) {
  return fmt::format("{},{:.7g}\n", time, fmt::join(values, ","));
}

}  // namespace spillway
