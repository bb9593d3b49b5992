// The figures that the window makes of the virtual GPU's counters, and their sums by file and line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/gpu/step_sample.hpp"

namespace spillway::app {

// These are empty where there is nothing to divide by.
std::optional<double> lanes_per_instruction(const vgpu::Counters& counters);
std::optional<double> sectors_per_request(const vgpu::Counters& counters);
std::optional<double> wavefronts_per_request(const vgpu::Counters& counters);

// A count that can be summed over lines, and a ratio that says how well the work was done.
struct Metric {
  const char* name;
  const char* explanation;
  const char* why_none;  // why a kernel can have none of it
  std::uint64_t (*count)(const vgpu::Counters&);
  const char* ratio_name;
  std::optional<double> (*ratio)(const vgpu::Counters&);
};

enum class MetricName : std::uint8_t {
  kInstructions,
  kIdleLanes,
  kSectors,
  kWavefronts,
  kBusBytes
};

// In the order of MetricName.
std::span<const Metric> all_metrics();
inline const Metric& metric_of(MetricName name) {
  return all_metrics()[static_cast<std::size_t>(name)];
}

struct Heat {
  struct Place {
    vgpu::SourceLine place;  // its line is zero for a whole file
    std::uint64_t count = 0;
  };

  vgpu::Counters total;
  std::map<vgpu::SourceLine, vgpu::Counters> lines;
  // The largest counts come first.
  std::vector<Place> hottest_lines;  // only those whose count is not zero
  std::vector<Place> files;
};

// Of the launches of that kernel, or of all launches if its name is empty.
Heat heat_of(const gpu::StepSample& sample, std::string_view kernel, const Metric& metric);

}  // namespace spillway::app
