#include "device/runtime/launcher.hpp"

#include <nvtx3/nvToolsExt.h>

#include "device/runtime/guard.hpp"

namespace spillway::gpu {

Module::Module(std::shared_ptr<const Program> program) : program_(std::move(program)) {
  if (Guard* guard = Guard::of_this_thread()) library_ = guard->load(program_->ptx);
  cudaLibrary_t library = library_.get();
  if (library == nullptr) {
    check(cudaLibraryLoadData(&library, program_->cubin.data(), nullptr, nullptr, 0, nullptr,
                              nullptr, 0),
          "load the compiled kernels");
    library_.reset(library);
  }
  for (const KernelReport& report : program_->kernels) {
    check(cudaLibraryGetKernel(&kernels_[report.name], library, report.symbol.c_str()),
          "find the kernel " + report.name);
    // The driver loads a kernel at its first use. Asking about it now keeps that out of the
    // timings.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel(report.name)), "load " + report.name);
  }
}

void Module::opt_in(const Launch& launch) const {
  const int declared = program_->kernel(launch.kernel).shared_bytes;
  if (declared + launch.shared_bytes <= kSharedBytesWithoutOptIn) return;
  (void)cudaFuncSetAttribute(kernel(launch.kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(launch.shared_bytes));
  (void)cudaGetLastError();
}

int Module::blocks_per_sm(const Launch& launch) const {
  int blocks = 0;
  const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, kernel(launch.kernel), launch.threads, launch.shared_bytes);
  (void)cudaGetLastError();
  return error == cudaSuccess ? blocks : 0;
}

Status Launcher::launch_with(const Module& module, const Launch& launch, std::span<void*> arguments,
                             Timings* timings) {
  const auto enqueue = [&] {
    return cudaLaunchKernel(module.kernel(launch.kernel), dim3(launch.blocks), dim3(launch.threads),
                            arguments.data(), launch.shared_bytes, stream());
  };
  return run(launch.kernel, enqueue, timings);
}

Status Launcher::run(const std::string& name, const std::function<cudaError_t()>& enqueue,
                     Timings* timings) {
  const ProfilerRange range(name.c_str());
  const auto failed = [&](cudaError_t error, const std::string& verb) {
    Failure failure = cuda_failure(error, verb + " " + name);
    failure.kernel = name;
    return failure;
  };

  cudaError_t error = timings != nullptr ? cudaEventRecord(start_.get(), stream()) : cudaSuccess;
  if (error == cudaSuccess) error = enqueue();
  if (error != cudaSuccess) return failed(error, "launch");
  if (timings == nullptr) return {};

  float ms = 0;
  error = cudaEventRecord(end_.get(), stream());
  if (error == cudaSuccess) error = cudaEventSynchronize(end_.get());
  if (error == cudaSuccess) error = cudaEventElapsedTime(&ms, start_.get(), end_.get());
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
