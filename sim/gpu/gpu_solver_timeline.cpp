// The part of GpuSolver that records timelines. No ordinary step comes here.
#include "device/runtime/runtime.hpp"
#include "sim/gpu/gpu_solver.hpp"

namespace spillway::gpu {
namespace {

double timer_tick_microseconds(cudaStream_t stream) {
  unsigned long long nanoseconds = 0;
  const Buffer result(sizeof nanoseconds, Place::kDevice);
  check(runtime().measure_timer_tick(result.as<unsigned long long>(), stream), "measure the timer");
  copy(&nanoseconds, result.as<void>(), sizeof nanoseconds, stream);
  return 1e-3 * static_cast<double>(nanoseconds);
}

}  // namespace

Status GpuSolver::recorded_launch(const Launch& launch, Timings* timings) {
  std::vector<kernels::WarpRecord> warps(launch.blocks * divide_up(launch.threads, kWarpSize));
  const Buffer records(warps.size() * sizeof(kernels::WarpRecord), Place::kDevice);
  copy(records.as<void>(), warps.data(), records.bytes(), launcher_.stream());
  world_.request.warps = records.as<kernels::WarpRecord>();
  if (Status failure = launcher_.launch(*module_, launch, world_, timings)) return failure;
  copy(warps.data(), records.as<void>(), records.bytes(), launcher_.stream());

  const KernelResources kernel =
      resources_of(card(), launch, module_->program().kernel(launch.kernel));
  timelines_->push_back(virtual_gpu_ ? make_virtual_timeline(card(), kernel, warps)
                                     : make_timeline(card(), kernel, warps));
  return {};
}

std::vector<Timeline> GpuSolver::record_timelines() {
  const RuntimeScope scope(runtime_);
  if (plan_.rung().is_standalone) {
    throw bad_input("The rung '{}' has no timers, so it has no timeline. Use --rung all_pairs.",
                    plan_.rung().name);
  }
  // A refusal of the user's own kernels comes first, and lists get the room that they need.
  Timings wait;
  forget_lists();
  require(advance({.step = clock_.step + 1}, &wait));

  std::shared_ptr<Module> other =
      std::make_shared<Module>(request_program(plan_.variant_with_timers()).get());
  for (const Launch& next : plan_.launches()) other->opt_in(next);
  std::vector<Timeline> timelines;
  const Variant variant = plan_.variant;
  std::swap(module_, other);
  timelines_ = &timelines;

  // The first time fills the instruction caches.
  Status status;
  for (int pass = 0; pass < 2 && !status; ++pass) {
    timelines.clear();
    forget_lists();
    status = advance({.step = clock_.step + 1}, &wait);
  }
  timelines_ = nullptr;
  if (plan_.variant == variant) module_ = other;  // or else the grid has taken over from the lists
  require(status);
  if (virtual_gpu_) return timelines;
  const double tick = timer_tick_microseconds(launcher_.stream());
  for (Timeline& timeline : timelines) timeline.timer_tick = tick;
  return timelines;
}

}  // namespace spillway::gpu
