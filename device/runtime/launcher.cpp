#include "device/runtime/launcher.hpp"

#include <nvtx3/nvToolsExt.h>

#include "device/runtime/guard.hpp"

namespace spillway::gpu {

Module::Module(std::shared_ptr<const Program> program) : program_(std::move(program)) {
  if (Guard* guard = Guard::of_this_thread()) library_ = guard->load(program_->ptx);
  cudaLibrary_t library = library_.get();
  if (library == nullptr) {
    check(runtime().load_program(&library, *program_), "load the compiled kernels");
    library_.reset(library);
  }
  for (const KernelReport& report : program_->kernels) {
    check(runtime().find_kernel(&kernels_[report.name], library, report.symbol),
          "find the kernel " + report.name);
    // Loading takes time, which would otherwise be measured as part of the first launch.
    check(runtime().load_kernel(kernel(report.name)), "load " + report.name);
  }
}

void Module::opt_in(const Launch& launch) const {
  const int declared = program_->kernel(launch.kernel).shared_bytes;
  if (declared + launch.shared_bytes <= kSharedBytesWithoutOptIn) return;
  (void)runtime_->allow_dynamic_shared_bytes(kernel(launch.kernel),
                                             static_cast<int>(launch.shared_bytes));
  (void)runtime_->take_last_error();
}

int Module::blocks_per_sm(const Launch& launch) const {
  int blocks = 0;
  const cudaError_t error =
      runtime_->blocks_per_sm(&blocks, kernel(launch.kernel), launch.threads, launch.shared_bytes);
  (void)runtime_->take_last_error();
  return error == cudaSuccess ? blocks : 0;
}

Status Launcher::launch_with(const Module& module, const Launch& launch, std::span<void*> arguments,
                             Timings* timings) {
  const auto enqueue = [&] {
    return runtime().launch(module.kernel(launch.kernel), dim3(launch.blocks), dim3(launch.threads),
                            arguments.data(), launch.shared_bytes, stream());
  };
  return run(launch.kernel, enqueue, timings);
}

Status Launcher::run(const std::string& name, const std::function<cudaError_t()>& enqueue,
                     Timings* timings) {
  const ProfilerRange range(name.c_str());
  const auto failed = [&](cudaError_t error, const std::string& verb) {
    Failure failure = cuda_failure(error, verb + " " + name);
    if (failure.kernel.empty()) failure.kernel = name;
    return failure;
  };

  cudaError_t error =
      timings != nullptr ? runtime().record_event(start_.get(), stream()) : cudaSuccess;
  if (error == cudaSuccess) error = enqueue();
  if (error != cudaSuccess) return failed(error, "launch");
  if (timings == nullptr) return {};

  float ms = 0;
  error = runtime().record_event(end_.get(), stream());
  if (error == cudaSuccess) error = runtime().wait_for_event(end_.get());
  if (error == cudaSuccess) error = runtime().elapsed_ms(&ms, start_.get(), end_.get());
  // The virtual GPU explains its own faults, and has no times.
  if (require_device().is_virtual) return error != cudaSuccess ? failed(error, "finish") : Status();
  if (error != cudaSuccess) {
    Failure failure = failed(error, "finish");
    failure.message += " After a fault inside a kernel, only a new process can use the GPU.";
    return failure;
  }
  timings->add(name, ms);
  return {};
}

ProfilerRange::ProfilerRange(const char* name) { nvtxRangePushA(name); }
ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace spillway::gpu
