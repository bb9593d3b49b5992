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

// The managed variables, and the pinned and managed arrays to which the arguments point.
std::vector<std::span<std::byte>> watched_arrays(const ProgramState& state, const Launch& launch) {
  std::vector<std::span<std::byte>> arrays;
  arrays.reserve(state.managed_variables.size());
  for (const auto& [symbol, region] : state.managed_variables)
    arrays.emplace_back(static_cast<std::byte*>(pointer_to(region->begin)), region->bytes);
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

// cooperative_groups.h has this variable.
void reset_grid_barrier(const Code& code, bool is_cooperative) {
  const std::array<std::uint64_t, 2> barrier = {is_cooperative ? 1U : 0U, 0};
  if (const auto found = code.variables.find("spillway_grid_barrier");
      found != code.variables.end())
    std::memcpy(found->second->data, barrier.data(), sizeof barrier);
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

cudaError_t refusal_of(const ProgramState& state, const LoadedKernel& kernel, const Launch& launch,
                       const Configuration& asked, bool is_cooperative) {
  if (!state.usable_streams.contains(stream_of(asked.stream)))
    return cudaErrorInvalidResourceHandle;
  if (const int error = kernel.refusal(state.job, launch.grid, launch.block, asked.shared_bytes))
    return static_cast<cudaError_t>(error);
  // All blocks of a cooperative launch must be on the card at once.
  return is_cooperative &&
                 std::cmp_greater(launch.grid.count(), launch.sm_count * launch.blocks_per_sm)
             ? cudaErrorCooperativeLaunchTooLarge
             : cudaSuccess;
}

Command launch_command(const LoadedKernel& kernel, const Launch& launch, bool is_cooperative) {
  return [&kernel, launch, is_cooperative](ProgramState& state, const Stream* stream) {
    const auto run = [&state, &kernel, queued = launch,
                      is_cooperative](std::uint32_t number) mutable {
      queued.number = number;
      reset_grid_barrier(state.code, is_cooperative);
      run_launch(state, kernel, queued);
    };
    const std::string name = demangled(kernel.function->name);
    state.add_work({.stream = stream,
                    .run = run,
                    .host_memory = watched_arrays(state, launch),
                    .name = "the kernel " + name.substr(0, name.find('('))});
    return cudaSuccess;
  };
}

cudaError_t launch_kernel(const void* address, const Configuration& asked, void** arguments,
                          bool is_cooperative) {
  return with_kernel(address, [&](ProgramState& state, const LoadedKernel& kernel) {
    auto [grid, block, shared_bytes, stream] = asked;
    const Launch launch = kernel.launch(state.job, {{grid.x, grid.y, grid.z}},
                                        {{block.x, block.y, block.z}}, shared_bytes, arguments);
    const cudaError_t refusal = refusal_of(state, kernel, launch, asked, is_cooperative);
    if (refusal == cudaSuccess)
      return state.submit(stream, launch_command(kernel, launch, is_cooperative));
    Event event = event_of(kernel, launch, refusal);
    event.number = state.add_work({});
    state.write_event(event);
    return refusal;
  });
}

}  // namespace
}  // namespace spillway::vgpu

using spillway::vgpu::configurations;
using spillway::vgpu::LoadedKernel;
using spillway::vgpu::ProgramState;
using spillway::vgpu::with_kernel;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return spillway::vgpu::launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments,
                                       false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return spillway::vgpu::launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments,
                                       true);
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
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
