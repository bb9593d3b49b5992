// The runtime's functions for kernels. A launch is refused as the chosen card would refuse it.
#include <fmt/format.h>

#include <cstdio>
#include <cstring>

#include "device/virtual/cudart/program_state.hpp"
#include "device/virtual/symbols.hpp"

namespace spillway::vgpu {
namespace {

constexpr int kSharedBytesWithoutOptIn = 48 << 10;

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};
// The arguments of a launch may hold another launch.
thread_local std::vector<Configuration> configurations;

// Zero if a block does not fit.
int blocks_per_sm(const Job& job, const Kernel& kernel, std::uint64_t threads,
                  size_t dynamic_shared_bytes) {
  const std::uint64_t warps = (threads + kLanes - 1) / kLanes;
  if (warps == 0 || warps > kernel.limits.blocks_per_sm.size() ||
      std::cmp_greater(dynamic_shared_bytes, kernel.most_dynamic_shared_bytes))
    return 0;
  const size_t shared_bytes =
      (kernel.limits.static_shared_bytes + dynamic_shared_bytes + job.reserved_shared_bytes + 127) /
      128 * 128;
  const int by_others = kernel.limits.blocks_per_sm[warps - 1];
  return shared_bytes == 0
             ? by_others
             : std::min(by_others, static_cast<int>(job.shared_bytes_per_sm / shared_bytes));
}

cudaError_t refusal_of(const Job& job, const Kernel& kernel, const Launch& launch,
                       size_t shared_bytes) {
  const auto [x, y, z] = launch.grid.size;
  const std::uint64_t threads = launch.block.count();
  const bool is_shape_legal = threads >= 1 && std::ranges::max(launch.block.size) <= 1024 &&
                              threads <= 1024 && launch.block.size[2] <= 64 &&
                              launch.grid.count() >= 1 && x <= 2147483647 && y <= 65535 &&
                              z <= 65535;
  if (!is_shape_legal) return static_cast<cudaError_t>(job.block_size_error);
  if (std::cmp_greater(shared_bytes, kernel.most_dynamic_shared_bytes))
    return cudaErrorInvalidValue;
  if (kernel.limits.launch_bound > 0 && std::cmp_greater(threads, kernel.limits.launch_bound))
    return cudaErrorInvalidValue;
  return launch.blocks_per_sm > 0 ? cudaSuccess : cudaErrorLaunchOutOfResources;
}

// The pinned and managed arrays to which the arguments point.
std::vector<std::span<std::byte>> watched_arrays(const ProgramState& state, const Launch& launch) {
  std::vector<std::span<std::byte>> arrays;
  for (size_t at = 0; at + sizeof(Address) <= launch.arguments.size(); at += sizeof(Address)) {
    Address address = 0;
    std::memcpy(&address, &launch.arguments[at], sizeof address);
    const Region* region = state.memory.find(address);
    if (region != nullptr && !region->writers.empty())
      arrays.emplace_back(static_cast<std::byte*>(pointer_to(region->begin)), region->bytes);
  }
  return arrays;
}

Event event_of(const Kernel& kernel, const Launch& launch, cudaError_t error) {
  return {kernel.function->name, launch.grid.size, launch.block.size,
          error != cudaSuccess ? cudaGetErrorName(error) : ""};
}

void run_launch(ProgramState& state, const Kernel& kernel, const Launch& launch) {
  if (state.sticky_error != cudaSuccess) return;
  const LaunchResult result = run_kernel(state.code, *kernel.function, launch, state.memory);
  state.sticky_error = static_cast<cudaError_t>(result.ending);
  state.clock += result.counters.warp_instructions;
  (void)std::fwrite(result.printed.data(), 1, result.printed.size(), stdout);

  Event event = event_of(kernel, launch, state.sticky_error);
  event.number = launch.number;
  event.findings = result.findings;
  for (const auto& [place, counters] : result.lines) event.lines.push_back({place, counters});
  if (const std::optional<Refusal>& refusal = result.refusal)
    event.lacking = fmt::format("{}:{}: the virtual GPU does not have {}.", refusal->place.file,
                                refusal->place.line, refusal->what);
  if (result.refusal) state.refuse(event);
  state.write_event(event);
}

template <class Body>
cudaError_t with_kernel(const void* kernel, Body body) {
  return runtime_call([&](ProgramState& state) {
    return state.kernels.contains(kernel) ? body(state, state.kernels.at(kernel))
                                          : cudaErrorInvalidDeviceFunction;
  });
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::blocks_per_sm;
using spillway::vgpu::configurations;
using spillway::vgpu::event_of;
using spillway::vgpu::Kernel;
using spillway::vgpu::program;
using spillway::vgpu::ProgramState;
using spillway::vgpu::refusal_of;
using spillway::vgpu::run_launch;
using spillway::vgpu::watched_arrays;
using spillway::vgpu::with_kernel;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return with_kernel(kernel, [&](ProgramState& state, const Kernel& found) {
    spillway::vgpu::Launch launch{{{grid.x, grid.y, grid.z}},
                                  {{block.x, block.y, block.z}},
                                  static_cast<std::uint32_t>(shared_bytes),
                                  pack_arguments(*found.function, arguments),
                                  state.job.sm_count};
    launch.blocks_per_sm = blocks_per_sm(state.job, found, launch.block.count(), shared_bytes);
    launch.options = state.job.options;
    const bool has_stream = state.usable_streams.contains(spillway::vgpu::stream_of(stream));
    const cudaError_t refusal = has_stream ? refusal_of(state.job, found, launch, shared_bytes)
                                           : cudaErrorInvalidResourceHandle;
    if (refusal != cudaSuccess) {
      spillway::vgpu::Event event = event_of(found, launch, refusal);
      event.number = state.add_work({});
      state.write_event(event);
      return refusal;
    }
    const auto run = [&state, &found, launch](std::uint32_t number) mutable {
      launch.number = number;
      run_launch(state, found, launch);
    };
    const std::string name = spillway::vgpu::demangled(found.function->name);
    state.add_work({.stream = spillway::vgpu::stream_of(stream),
                    .run = run,
                    .host_memory = watched_arrays(state, launch),
                    .name = "the kernel " + name.substr(0, name.find('('))});
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return with_kernel(kernel, [&](ProgramState&, const Kernel& found) {
    const spillway::vgpu::KernelLimits& limits = found.limits;
    const auto warps =
        static_cast<int>(std::ranges::find(limits.blocks_per_sm, 0) - limits.blocks_per_sm.begin());
    *attributes = {static_cast<size_t>(limits.static_shared_bytes),
                   static_cast<size_t>(limits.stack_bytes),
                   limits.launch_bound > 0 ? limits.launch_bound : warps * spillway::vgpu::kLanes,
                   limits.registers, found.most_dynamic_shared_bytes};
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return with_kernel(kernel, [&](ProgramState& state, Kernel& found) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || value > state.job.shared_bytes_per_block - found.limits.static_shared_bytes)
      return cudaErrorInvalidValue;
    found.most_dynamic_shared_bytes = value;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return with_kernel(kernel, [&](ProgramState& state, const Kernel& found) {
    *blocks = blocks_per_sm(state.job, found, threads, shared_bytes);
    return threads > 0 ? cudaSuccess : cudaErrorInvalidValue;
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): clang calls these names
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                               cudaStream_t* stream) {
  const auto last = configurations.back();
  configurations.pop_back();
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(last.grid, last.block, last.shared_bytes, last.stream);
  return 0;
}

void** __cudaRegisterFatBinary(void* /*binary*/) {
  static void* module = &program();  // which reads the PTX from the job's folder
  return &module;
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}

// The program is ending. Its queued kernels still run, so that their bugs are found, but a card may
// drop what they print.
void __cudaUnregisterFatBinary(void** /*module*/) { (void)cudaDeviceSynchronize(); }

int __cudaRegisterFunction(void** /*module*/, const void* kernel, const char* symbol) {
  ProgramState& state = program();
  const spillway::vgpu::Function* function = state.code.kernel(symbol);
  if (function == nullptr) return 0;
  const spillway::vgpu::KernelLimits& limits = state.job.kernels.at(symbol);
  state.kernels[kernel] = {function, limits,
                           spillway::vgpu::kSharedBytesWithoutOptIn - limits.static_shared_bytes};
  return 0;
}

void __cudaRegisterVar(void** /*module*/, const void* variable, const char* symbol) {
  ProgramState& state = program();
  if (const auto found = state.code.variables.find(symbol); found != state.code.variables.end())
    state.variables[variable] = found->second;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
