#include "app/session/heat.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace spillway::app {
namespace {

std::optional<double> quotient(std::uint64_t count, std::uint64_t per) {
  if (per == 0) return std::nullopt;
  return static_cast<double>(count) / static_cast<double>(per);
}

std::uint64_t global_sectors(const vgpu::Counters& counters) {
  return counters.global_load_sectors + counters.global_store_sectors;
}

constexpr auto kMetrics = std::to_array<Metric>({
    {"Warp instructions",
     "A warp is 32 threads that run together. It runs each instruction once, for all of them. "
     "These are PTX instructions; a card's machine code has other numbers.",
     "No warp ran.", [](const vgpu::Counters& c) { return c.warp_instructions; },
     "active lanes, of 32", lanes_per_instruction},
    {"Idle lanes",
     "Each thread of a warp is one of its 32 lanes. A lane is idle during an instruction if its "
     "thread took another branch, has left a loop early, or does not exist.",
     "All 32 lanes took part in every instruction.",
     [](const vgpu::Counters& c) { return gpu::kWarpSize * c.warp_instructions - c.active_lanes; },
     "active lanes, of 32", lanes_per_instruction},
    {"Global sectors",
     "Global memory is moved in sectors of 32 bytes. One load or store of a warp is a request. "
     "It needs few sectors if its lanes use addresses that lie side by side, and up to 32 if not.",
     "This kernel does not use global memory.", global_sectors, "sectors per request",
     sectors_per_request},
    {"Shared wavefronts",
     "Shared memory has 32 banks, and each bank gives 4 bytes in one pass, called a wavefront. "
     "Lanes that need different words of one bank take more wavefronts: that is a bank conflict.",
     "This kernel does not use shared memory. Set Memory to shared.",
     [](const vgpu::Counters& c) { return c.shared_wavefronts; }, "wavefronts per request",
     wavefronts_per_request},
    {"Bytes over the bus",
     "Bytes that a kernel reads or writes in the host's memory. They cross the PCIe bus, which is "
     "far slower than the GPU's own memory.",
     "This kernel does not use the host's memory. Set Memory to zero-copy.",
     [](const vgpu::Counters& c) { return c.bus_bytes; }, "bytes per request",
     [](const vgpu::Counters& c) {
       return quotient(c.bus_bytes, c.global_load_requests + c.global_store_requests);
     }},
});

}  // namespace

std::optional<double> lanes_per_instruction(const vgpu::Counters& counters) {
  return quotient(counters.active_lanes, counters.warp_instructions);
}

std::optional<double> sectors_per_request(const vgpu::Counters& counters) {
  return quotient(global_sectors(counters),
                  counters.global_load_requests + counters.global_store_requests);
}

std::optional<double> wavefronts_per_request(const vgpu::Counters& counters) {
  return quotient(counters.shared_wavefronts, counters.shared_requests);
}

std::span<const Metric> all_metrics() { return kMetrics; }

Heat heat_of(const gpu::StepSample& sample, std::string_view kernel, const Metric& metric) {
  Heat heat;
  for (const vgpu::KernelCounts& launch : sample.launches) {
    if (!kernel.empty() && launch.launch.kernel != kernel) continue;
    heat.total += launch.counters;
    for (const auto& [place, counters] : launch.lines) {
      // The compiler gives line zero to an instruction that it made from several lines.
      if (place.line > 0) heat.lines[place] += counters;
    }
  }
  for (const auto& [place, counters] : heat.lines) {
    const std::uint64_t count = metric.count(counters);
    if (count > 0) heat.hottest_lines.push_back({place, count});
    if (heat.files.empty() || heat.files.back().place.file != place.file)
      heat.files.push_back({{place.file}});
    heat.files.back().count += count;
  }
  std::ranges::stable_sort(heat.hottest_lines, std::greater(), &Heat::Place::count);
  std::ranges::stable_sort(heat.files, std::greater(), &Heat::Place::count);
  return heat;
}

}  // namespace spillway::app
