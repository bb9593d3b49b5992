// The part of VirtualRuntime that loads and runs kernels.
#include <algorithm>
#include <utility>

#include "device/compile/program.hpp"
#include "device/virtual/backend/kernel_ptx.hpp"
#include "device/virtual/backend/virtual_runtime.hpp"
#include "device/virtual/tools/card_limits.hpp"

namespace spillway::vgpu {
namespace {

Status failure_of_launch(const std::string& kernel, const LaunchResult& result) {
  if (result.ending == Ending::kFinished && result.findings.empty()) return {};
  Failure failure{.cause = Cause::kCheckFailed,
                  .message = fmt::format("{} was stopped before it had ended.", kernel),
                  .kernel = kernel,
                  .findings = result.findings};
  if (result.ending != Ending::kFinished)
    failure.cuda_error = gpu::error_name(static_cast<cudaError_t>(result.ending));
  if (const std::optional<Refusal>& refusal = result.refusal) {
    failure.cause = Cause::kGpuRefused;
    failure.message = fmt::format("{}:{}: the virtual GPU does not have {}.", refusal->place.file,
                                  refusal->place.line, refusal->what);
  } else if (!result.findings.empty()) {
    failure.message = fmt::format("The virtual GPU found {} in {}.",
                                  result.findings.size() == 1 ? "a bug" : "bugs", kernel);
    for (const Finding& finding : result.findings) {
      failure.message +=
          fmt::format("\n{}:{}: {}: {}", finding.place.file, finding.place.line,
                      kFindingNames.at(static_cast<std::size_t>(finding.kind)), finding.message);
    }
  }
  return failure;
}

}  // namespace

cudaError_t VirtualRuntime::load_program(cudaLibrary_t* library, const gpu::Program& program) {
  const std::string ptx = clang_ptx_for(program, stop_);
  return call([&] {
    *library = new_handle<cudaLibrary_t>();
    Library& loaded = libraries_[*library] = {decode_module(ptx, memory_)};
    for (const gpu::KernelReport& report : program.kernels) {
      const Function* function = loaded.code.kernel(report.symbol);
      if (function == nullptr) continue;
      loaded.kernels.emplace(
          report.symbol,
          Kernel{&loaded.code, {*function, limits_of(device_.device->card, report)}, report.name});
    }
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::load_code(cudaLibrary_t* /*library*/, const std::string& /*code*/,
                                      int /*max_registers*/) {
  return call([] { return cudaErrorNotSupported; });
}

cudaError_t VirtualRuntime::unload(cudaLibrary_t library) {
  const std::scoped_lock lock(mutex_);
  const cudaError_t error = wait_for_device();
  for (auto& [stream, queue] : streams_) queue.clear();  // what a failure has left
  for (const auto& [symbol, kernel] : libraries_.at(library).kernels) kernels_.erase(&kernel);
  libraries_.erase(library);
  return error;
}

cudaError_t VirtualRuntime::find_kernel(cudaKernel_t* kernel, cudaLibrary_t library,
                                        const std::string& symbol) {
  return call([&] {
    auto& known = libraries_.at(library).kernels;
    if (!known.contains(symbol)) return cudaErrorSymbolNotFound;
    Kernel* found = &known.at(symbol);
    kernels_[found] = found;
    *kernel = reinterpret_cast<cudaKernel_t>(found);
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::allow_dynamic_shared_bytes(const void* kernel, int bytes) {
  return call([&] {
    return kernels_.at(kernel)->loaded.allow_dynamic_shared_bytes(job_, bytes)
               ? cudaSuccess
               : cudaErrorInvalidValue;
  });
}

cudaError_t VirtualRuntime::blocks_per_sm(int* blocks, const void* kernel, int threads,
                                          std::size_t shared_bytes) {
  return call([&] {
    *blocks = kernels_.at(kernel)->loaded.blocks_per_sm(job_, threads, shared_bytes);
    return cudaSuccess;
  });
}

cudaError_t VirtualRuntime::launch(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                   std::size_t shared_bytes, cudaStream_t stream) {
  return call([&] {
    const Kernel& found = *kernels_.at(kernel);
    Launch next = found.loaded.launch(job_, {{grid.x, grid.y, grid.z}},
                                      {{block.x, block.y, block.z}}, shared_bytes, arguments);
    if (const int refusal = found.loaded.refusal(job_, next.grid, next.block, shared_bytes))
      return static_cast<cudaError_t>(refusal);
    next.stop = stop_;
    return enqueue(stream, [this, &found, next] { return run_launch(found, next); });
  });
}

cudaError_t VirtualRuntime::run_launch(const Kernel& kernel, Launch launch) {
  const bool is_watched = watch_ != nullptr && watch_->kernel == kernel.name;
  if (is_watched) {
    launch.traced = watch_->choice;
    const Region& array = *named_.at(watch_->array);
    watch_->array_before.assign(array.data, array.data + array.bytes);
  }
  LaunchResult result = run_kernel(*kernel.code, *kernel.loaded.function, launch, memory_);
  if (is_watched) watch_->trace = std::move(result.trace);
  count(kernel, launch, result);
  fmt::print("{}", result.printed);

  sticky_error_ = static_cast<cudaError_t>(result.ending);
  kernel_failure_ = failure_of_launch(kernel.name, result);
  if (sticky_error_ != cudaSuccess) return sticky_error_;
  return kernel_failure_ ? cudaErrorLaunchFailure : cudaSuccess;
}

void VirtualRuntime::count(const Kernel& kernel, const Launch& launch, const LaunchResult& result) {
  auto counts = std::ranges::find(counts_, kernel.name,
                                  [](const KernelCounts& known) { return known.launch.kernel; });
  if (counts == counts_.end()) counts = counts_.insert(counts, KernelCounts{});
  counts->launch = {kernel.name, static_cast<std::int64_t>(launch.grid.count()),
                    static_cast<int>(launch.block.count()), launch.dynamic_shared_bytes};
  ++counts->launches;
  counts->counters += result.counters;
  for (const auto& [line, counters] : result.lines) counts->lines[line] += counters;
}

std::vector<KernelCounts> VirtualRuntime::take_counts() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(counts_, {});
}

void VirtualRuntime::watch(Watch* watch) {
  const std::scoped_lock lock(mutex_);
  watch_ = watch;
}

}  // namespace spillway::vgpu
