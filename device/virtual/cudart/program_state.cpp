#include "device/virtual/cudart/program_state.hpp"

#include <execinfo.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/failure.hpp"
#include "device/virtual/cudart/host_access.hpp"

namespace spillway::vgpu {
namespace {

// A card's queue is finite too. Beyond this, the host waits for the older half.
constexpr std::size_t kMostQueuedWork = 4096;

std::string contents_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

}  // namespace

ProgramState::ProgramState() {
  const char* variable = std::getenv(kJobVariable);
  const std::filesystem::path folder = variable != nullptr ? variable : "";
  job = job_from(contents_of(folder / kJobFile));
  events_.open(folder / kEventsFile);
  try {
    code = decode_module(contents_of(folder / kPtxFile), memory);
  } catch (const Error& error) {
    refuse({.lacking = error.what()});
  }
  watch_host_accesses();
}

ProgramState& program() {
  static ProgramState& state = *new ProgramState;
  return state;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void ProgramState::write_event(const Event& event) {
  events_ << to_text(event) << '\n' << std::flush;  // the program may crash next
  finding_count += static_cast<int>(event.findings.size());
}

void ProgramState::refuse(const Event& event) {
  write_event(event);
  (void)std::fflush(stdout);
  std::_Exit(EXIT_FAILURE);
}

void ProgramState::report_host_finding(FindingKind kind, std::string message) {
  std::array<void*, 32> calls{};
  Event event{.findings = {{kind, {}, std::move(message)}}};
  for (const void* call : std::span(calls.data(), backtrace(calls.data(), calls.size())))
    event.host_calls.push_back(address_of(call));
  write_event(event);
}

std::uint32_t ProgramState::add_work(Work work) {
  if (const std::deque<Work>& queued = queue.not_waited_for(); queued.size() >= kMostQueuedWork)
    (void)finish(queue.wait_for_work(queued[kMostQueuedWork / 2].number));
  if (job.options.checks) set_host_access(work, false);
  return queue.add(std::move(work));
}

cudaError_t ProgramState::finish(const std::vector<Work>& done) const {
  bool has_allowed = false;
  for (const Work& work : done) {
    set_host_access(work, true);
    has_allowed = has_allowed || !work.host_memory.empty();
  }
  for (const Work& work : queue.not_waited_for()) {
    if (has_allowed && job.options.checks) set_host_access(work, false);  // they may share pages
  }
  return sticky_error;
}

}  // namespace spillway::vgpu
