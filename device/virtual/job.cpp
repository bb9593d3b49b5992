#include "device/virtual/job.hpp"

#include <nlohmann/json.hpp>

namespace spillway::vgpu {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by their arguments' namespace
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOptions, checks, seed, host_threads, stops_after_finding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelLimits, registers, static_shared_bytes, stack_bytes,
                                   launch_bound, blocks_per_sm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, card, arch, sm_count, threads_per_sm, blocks_per_sm,
                                   registers_per_sm, shared_bytes_per_sm, shared_bytes_per_block,
                                   reserved_shared_bytes, memory_bytes, block_size_error, options,
                                   kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, place, message, other)

void to_json(nlohmann::json& json, const Counters& counters) {
  for (const CounterName& counter : kCounterNames) json.push_back(counters.*counter.member);
}

void from_json(const nlohmann::json& json, Counters& counters) {
  for (std::size_t k = 0; k < kCounterNames.size(); ++k)
    counters.*kCounterNames.at(k).member = json.at(k);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounters, place, counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Event, kernel, grid, block, error, lines, findings, lacking,
                                   host_calls, reads_time, number)
// NOLINTEND(misc-use-internal-linkage)

std::string to_text(const Job& job) { return nlohmann::json(job).dump(); }

std::string to_text(const Event& event) {
  return nlohmann::json(event).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Job job_from(const std::string& text) { return nlohmann::json::parse(text); }

Event event_from(std::string_view line) { return nlohmann::json::parse(line); }

}  // namespace spillway::vgpu
