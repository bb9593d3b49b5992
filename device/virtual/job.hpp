// What `spillway exec` and the runtime library inside the user's program tell each other. They use
// three files in one folder, whose path is in the environment variable kJobVariable.
#pragma once

#include <string>
#include <vector>

#include "device/virtual/launch.hpp"

namespace spillway::vgpu {

constexpr const char* kJobVariable = "SPILLWAY_VIRTUAL_JOB";
constexpr const char* kPtxFile = "device.ptx";
constexpr const char* kJobFile = "job.json";        // a Job
constexpr const char* kEventsFile = "events.json";  // an Event on each line

// From the report of NVIDIA's compiler, and the occupancy calculator.
struct KernelLimits {
  int registers = 0;
  int static_shared_bytes = 0;
  int stack_bytes = 0;
  int launch_bound = 0;            // of __launch_bounds__; zero if there is none
  std::vector<int> blocks_per_sm;  // by warps in a block, from 1 on, with no dynamic shared memory
};

struct Job {
  std::string card;
  int arch = 0;
  int sm_count = 0;
  int threads_per_sm = 0;
  int blocks_per_sm = 0;
  int registers_per_sm = 0;
  int shared_bytes_per_sm = 0;
  int shared_bytes_per_block = 0;  // after opting in
  int reserved_shared_bytes = 0;
  std::uint64_t memory_bytes = 0;
  int block_size_error = 0;  // the cudaError_t for a grid or a block of an illegal size
  RunOptions options;
  std::map<std::string, KernelLimits> kernels;  // by clang's symbol
};

struct LineCounters {
  SourceLine place;
  Counters counters;
};

// A launch, or something that host code did.
struct Event {
  std::string kernel = {};  // its symbol; empty for host code
  std::array<std::uint32_t, 3> grid = {};
  std::array<std::uint32_t, 3> block = {};
  std::string error = {};  // the name of CUDA's error, if the launch was refused or did not finish
  std::vector<LineCounters> lines = {};
  std::vector<Finding> findings = {};
  std::string lacking = {};  // what the virtual GPU does not have, and where it was needed
  std::vector<std::uint64_t> host_calls = {};  // code addresses, from the innermost call outward
  bool reads_time = false;
  std::uint32_t number = 0;  // rises in the order in which the program made its launches
};

std::string to_text(const Job& job);
std::string to_text(const Event& event);  // one line
Job job_from(const std::string& text);
Event event_from(std::string_view line);

}  // namespace spillway::vgpu
