#include "device/virtual/cudart/program_state.hpp"

#include <unwind.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "device/virtual/cudart/host_access.hpp"

namespace spillway::vgpu {
namespace {

// A card's queue is finite too. Beyond this, the host waits for the older half.
constexpr std::size_t kMostQueuedWork = 4096;
constexpr std::size_t kMostHostCalls = 32;

// An address inside each call instruction, from the innermost call outward. A return address may
// already belong to the next line, but the address at which a signal came is exact.
std::vector<std::uint64_t> host_calls() {
  std::vector<std::uint64_t> addresses;
  const auto add_frame = [](_Unwind_Context* frame, void* list) {
    auto& calls = *static_cast<std::vector<std::uint64_t>*>(list);
    int is_exact = 0;
    const std::uint64_t address = _Unwind_GetIPInfo(frame, &is_exact);
    calls.push_back(is_exact != 0 ? address : address - 1);
    return calls.size() < kMostHostCalls ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add_frame, &addresses);
  return addresses;
}

std::filesystem::path job_folder() {
  const char* variable = std::getenv(kJobVariable);
  return variable != nullptr ? variable : "";
}

}  // namespace

std::string read_job_file(const char* name) {
  return (std::ostringstream() << std::ifstream(job_folder() / name).rdbuf()).str();
}

ProgramState::ProgramState()
    : job(job_from(read_job_file(kJobFile))), events_(job_folder() / kEventsFile) {
  // A slow run then shows its progress, and a run that is stopped loses no output.
  (void)std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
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

void ProgramState::refuse_call(const std::string& what) {
  refuse({.lacking = "the virtual GPU does not have " + what + ".", .host_calls = host_calls()});
}

void ProgramState::refuse_during_capture(const std::string& what) {
  if (captures.empty()) return;
  refuse_call(what +
              " while a stream is being captured. A card refuses most such calls too. Move it "
              "before cudaStreamBeginCapture() or after cudaStreamEndCapture()");
}

void ProgramState::report_host_finding(FindingKind kind, std::string message) {
  write_event({.findings = {{kind, {}, std::move(message)}}, .host_calls = host_calls()});
}

cudaError_t ProgramState::submit(cudaStream_t handle, Command command) {
  const Stream* stream = stream_of(handle);
  if (!usable_streams.contains(stream)) return cudaErrorInvalidResourceHandle;
  if (stream == nullptr) refuse_during_capture("work in the default stream");
  if (!captures.contains(stream)) return command(*this, stream);
  Capture& capture = captures.at(stream);
  capture.followed.insert(capture.graph->size());
  capture.graph->push_back(std::move(command));
  return cudaSuccess;
}

std::uint32_t ProgramState::add_work(Work work) {
  if (const std::deque<Work>& queued = queue.not_waited_for(); queued.size() >= kMostQueuedWork)
    (void)finish(queue.wait_for_work(queued[kMostQueuedWork / 2].number));
  if (job.options.checks) set_host_access(work, false);
  return queue.add(std::move(work));
}

cudaError_t ProgramState::finish(const std::vector<Work>& done) {
  refuse_during_capture("waiting for the device");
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
