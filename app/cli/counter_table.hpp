// The table of what the virtual GPU has counted.
#pragma once

#include <map>
#include <string_view>

#include "app/cli/report.hpp"
#include "device/virtual/results.hpp"

namespace spillway::app {

void say_counter_heading(Report& report);

// The row of one kernel, with the sums over its launches.
void say_kernel_counters(Report& report, std::string_view kernel, std::int64_t launches,
                         const vgpu::Counters& counters);
void say_line_counters(Report& report, const std::map<vgpu::SourceLine, vgpu::Counters>& lines);

}  // namespace spillway::app
