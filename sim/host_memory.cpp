#include "sim/host_memory.hpp"

#include <algorithm>
#include <cmath>

#include "base/failure.hpp"

namespace spillway {
void require_host_memory(const Model& model, double bytes) {
  const double available = available_host_bytes();
  if (bytes > available) {
    throw bad_input("{}", too_large_message(model, bytes, available, "host"));
  }
}

std::string too_large_message(const Model& model, double needed, double available,
                              std::string_view where) {
  if (model.window) {
    return fmt::format(
        "One rank's {} fluid and {} wall particles need {} of {} memory, and {} is free. Use fewer "
        "particles, or spread the ranks over more memory.",
        model.fluid_count, model.wall_count, format_bytes(needed), where, format_bytes(available));
  }
  // Walls shrink more slowly than the fluid does, hence the margin.
  const double fits = 0.8 * static_cast<double>(model.fluid_count) * available / needed;
  const double unit = std::pow(10.0, std::floor(std::log10(std::max(fits, 10.0))) - 1);
  return fmt::format(
      "{} fluid and {} wall particles need {} of {} memory, and {} is free. Try --particles "
      "{:.0f}, or a larger spacing.",
      model.fluid_count, model.wall_count, format_bytes(needed), where, format_bytes(available),
      std::max(1.0, std::floor(fits / unit) * unit));
}

}  // namespace spillway
