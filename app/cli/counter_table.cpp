#include "app/cli/counter_table.hpp"

#include <filesystem>

namespace spillway::app {
namespace {

constexpr const char* kCounterRow = "{:<34}{:>18}{:>16}{:>16}{:>16}";

void say_counter_row(Report& report, std::string_view label, const vgpu::Counters& counters) {
  const auto pair = [](std::uint64_t requests, std::uint64_t transactions) {
    return requests == 0
               ? "-"
               : fmt::format("{} x {:.1f}", requests,
                             static_cast<double>(transactions) / static_cast<double>(requests));
  };
  report.say(kCounterRow, label, pair(counters.warp_instructions, counters.active_lanes),
             pair(counters.global_load_requests, counters.global_load_sectors),
             pair(counters.global_store_requests, counters.global_store_sectors),
             pair(counters.shared_requests, counters.shared_wavefronts));
}

}  // namespace

void say_counter_heading(Report& report) {
  report.say("");
  report.say(kCounterRow, "Counted", "PTX instructions", "Global loads", "Global stores",
             "Shared accesses");
  report.say(kCounterRow, "", "x active lanes", "x sectors", "x sectors", "x wavefronts");
}

void say_kernel_counters(Report& report, std::string_view kernel, std::int64_t launches,
                         const vgpu::Counters& counters) {
  say_counter_row(
      report,
      launches == 1 ? std::string(kernel) : fmt::format("{} ({} launches)", kernel, launches),
      counters);
  if (counters.bus_bytes > 0) report.say("  {} bytes went over the bus", counters.bus_bytes);
}

void say_line_counters(Report& report, const std::map<vgpu::SourceLine, vgpu::Counters>& lines) {
  for (const auto& [place, counters] : lines) {
    const std::string file = std::filesystem::path(place.file).filename();
    if (place.line > 0) say_counter_row(report, fmt::format("  {}:{}", file, place.line), counters);
  }
}

}  // namespace spillway::app
