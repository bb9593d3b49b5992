// A CSV file whose first column is the time, and which a resumed run continues.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace spillway {

// Drops the rows from after `time`, or makes the file if there are columns and no file. Returns
// whether it has rows. Throws Error, also if the file has other columns. `what` names their source.
bool continue_table(const std::filesystem::path& path, std::span<const std::string> columns,
                    double time, std::string_view what);

std::string table_row(double time, std::span<const double> values);

}  // namespace spillway
