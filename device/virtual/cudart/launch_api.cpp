// The runtime's functions for kernels. A launch is refused as the chosen card would refuse it.
#include <fmt/format.h>

#include <cstdio>
#include <cstring>

#include "base/text.hpp"
#include "device/virtual/cudart/program_state.hpp"

namespace spillway::vgpu {
namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};
// The arguments of a launch may hold another launch.
thread_local std::vector<Configuration> configurations;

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

Event event_of(const LoadedKernel& kernel, const Launch& launch, cudaError_t error) {
  return {kernel.function->name, launch.grid.size, launch.block.size,
          error != cudaSuccess ? cudaGetErrorName(error) : ""};
}

void run_launch(ProgramState& state, const LoadedKernel& kernel, const Launch& launch) {
  if (state.sticky_error != cudaSuccess) return;
  const LaunchResult result = run_kernel(state.code, *kernel.function, launch, state.memory);
  state.sticky_error = static_cast<cudaError_t>(result.ending);
  state.clock += result.counters.warp_instructions;
  state.bus_bytes += result.counters.bus_bytes;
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

using spillway::vgpu::configurations;
using spillway::vgpu::event_of;
using spillway::vgpu::LoadedKernel;
using spillway::vgpu::program;
using spillway::vgpu::ProgramState;
using spillway::vgpu::run_launch;
using spillway::vgpu::watched_arrays;
using spillway::vgpu::with_kernel;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return with_kernel(kernel, [&](ProgramState& state, const LoadedKernel& found) {
    spillway::vgpu::Launch launch =
        found.launch(state.job, {{grid.x, grid.y, grid.z}}, {{block.x, block.y, block.z}},
                     shared_bytes, arguments);
    const bool has_stream = state.usable_streams.contains(spillway::vgpu::stream_of(stream));
    const cudaError_t refusal = has_stream
                                    ? static_cast<cudaError_t>(found.refusal(
                                          state.job, launch.grid, launch.block, shared_bytes))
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
    const std::string name = spillway::demangled(found.function->name);
    state.add_work({.stream = spillway::vgpu::stream_of(stream),
                    .run = run,
                    .host_memory = watched_arrays(state, launch),
                    .name = "the kernel " + name.substr(0, name.find('('))});
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return with_kernel(kernel, [&](ProgramState&, const LoadedKernel& found) {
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
  return with_kernel(kernel, [&](ProgramState& state, LoadedKernel& found) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    return found.allow_dynamic_shared_bytes(state.job, value) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return with_kernel(kernel, [&](ProgramState& state, const LoadedKernel& found) {
    *blocks = found.blocks_per_sm(state.job, threads, shared_bytes);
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
  state.kernels.insert_or_assign(kernel, LoadedKernel(*function, state.job.kernels.at(symbol)));
  return 0;
}

void __cudaRegisterVar(void** /*module*/, const void* variable, const char* symbol) {
  ProgramState& state = program();
  if (const auto found = state.code.variables.find(symbol); found != state.code.variables.end())
    state.variables[variable] = found->second;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
