#include "sim/host_memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>

#include "sim/failure.hpp"

namespace spillway {

double available_host_bytes() {
  double available = std::numeric_limits<double>::infinity();
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (double kib = 0; word == "MemAvailable:" && meminfo >> kib) available = 1024 * kib;
  }
  // Holds "max" where there is no limit.
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    available = std::min(available, limit);
  }
  return available;
}

void require_host_memory(const Model& model, double bytes) {
  const double available = available_host_bytes();
  if (bytes > available) {
    throw bad_input("{}", too_large_message(model, bytes, available, "host"));
  }
}

std::string too_large_message(const Model& model, double needed, double available,
                              std::string_view where) {
  // Walls shrink more slowly than the fluid does, hence the margin.
  const double fits = 0.8 * static_cast<double>(model.fluid_count) * available / needed;
  const double unit = std::pow(10.0, std::floor(std::log10(std::max(fits, 10.0))) - 1);
  return fmt::format(
      "{} fluid and {} wall particles need {} of {} memory, and {} is free. Try --particles "
      "{:.0f}, or a larger spacing.",
      model.fluid_count, model.wall_count, format_bytes(needed), where, format_bytes(available),
      std::max(1.0, std::floor(fits / unit) * unit));
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, kUnits.at(unit));
}

}  // namespace spillway
