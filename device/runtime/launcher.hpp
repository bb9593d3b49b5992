// The one place where kernels are launched.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>

#include "base/timings.hpp"
#include "device/card.hpp"
#include "device/compile/program.hpp"
#include "device/runtime/handles.hpp"
#include "device/runtime/launch.hpp"

namespace spillway::gpu {

// A program, loaded on the device.
class Module {
 public:
  explicit Module(std::shared_ptr<const Program> program);

  [[nodiscard]] const Program& program() const { return *program_; }
  // Throws Error if there is none of that name.
  [[nodiscard]] const void* kernel(const std::string& name) const {
    return kernels_.at(program_->kernel(name).name);
  }

  // Asks for the launch's shared memory, if that is more than a kernel gets by default. If the
  // card does not allow it, the launch will be refused.
  void opt_in(const Launch& launch) const;

  // The driver's own answer to what calculate_occupancy() calculates.
  [[nodiscard]] int blocks_per_sm(const Launch& launch) const;

 private:
  std::shared_ptr<const Program> program_;
  Runtime* runtime_ = &runtime();
  Library library_;
  std::map<std::string, cudaKernel_t> kernels_;
};

class Launcher {
 public:
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  // A launch can fail in two ways. It can be refused, which is known at once and changes nothing.
  // Or the kernel can fault while it runs, which is known only after waiting. With `timings`, this
  // function waits and records the time, so a fault too is reported with the kernel's name. Without
  // `timings`, it only queues the launch.
  // `arguments` has the address of each of the kernel's arguments.
  [[nodiscard]] Status launch_with(const Module& module, const Launch& launch,
                                   std::span<void*> arguments, Timings* timings);

  // The same for a kernel that has one argument.
  template <class Argument>
  [[nodiscard]] Status launch(const Module& module, const Launch& launch, Argument argument,
                              Timings* timings) {
    std::array<void*, 1> arguments = {&argument};
    return launch_with(module, launch, arguments, timings);
  }

  // The same for work that a library queues on stream().
  [[nodiscard]] Status run(const std::string& name, const std::function<cudaError_t()>& enqueue,
                           Timings* timings);

 private:
  Stream stream_ = make_stream();
  Event start_ = make_event();
  Event end_ = make_event();
};

// Names an interval of host time in Nsight's timeline.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace spillway::gpu
