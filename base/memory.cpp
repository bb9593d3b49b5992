#include "base/memory.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>

#include "base/text.hpp"

namespace spillway {

namespace {

// The number after `label` in a file of labels and numbers.
std::optional<double> number_after(const std::filesystem::path& path, std::string_view label) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (double number = 0; word == label && file >> number) return number;
  }
  return std::nullopt;
}

// The names differ between the two versions of Linux's control groups.
struct GroupFiles {
  const char* mount;
  const char* limit;
  const char* used;  // in memory.stat. It leaves out cached files, which Linux drops when it must.
};
constexpr GroupFiles kVersion1 = {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"};
constexpr GroupFiles kVersion2 = {"sys/fs/cgroup", "memory.max", "anon"};

// A limit holds for all of the groups below it too. Slurm sets it on the job, above the task.
double free_in_group(const std::filesystem::path& root, const GroupFiles& files,
                     std::filesystem::path group) {
  double free = std::numeric_limits<double>::infinity();
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = root / files.mount / group;
    // The file holds "max" where there is no limit.
    if (double limit = 0; std::ifstream(folder / files.limit) >> limit)
      free = std::min(free, limit - number_after(folder / "memory.stat", files.used).value_or(0));
    if (group.empty()) return std::max(free, 0.0);
  }
}

}  // namespace

double available_host_bytes() { return available_host_bytes_under("/"); }

double available_host_bytes_under(const std::filesystem::path& root) {
  double available = 1024 * number_after(root / "proc/meminfo", "MemAvailable:")
                                .value_or(std::numeric_limits<double>::infinity());
  // Each line is NUMBER:CONTROLLERS:PATH. Version 2 names no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string_view rest = text_after(line, ":");
    const std::string_view controllers = rest.substr(0, rest.find(':'));
    if (!controllers.empty() && !has(controllers, "memory")) continue;
    const std::filesystem::path group = text_after(rest, ":");
    available = std::min(available, free_in_group(root, controllers.empty() ? kVersion2 : kVersion1,
                                                  group.relative_path()));
  }
  return available;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, kUnits.at(unit));
}

}  // namespace spillway
