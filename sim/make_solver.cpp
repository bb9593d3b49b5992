// The one file that knows all of the back ends.
#include "device/runtime/device.hpp"
#include "sim/cpu/cpu_solver.hpp"
#include "sim/gpu/gpu_solver.hpp"
#include "sim/gpu/virtual_gpu.hpp"
#include "sim/reference/reference_solver.hpp"
#include "sim/scene/particles.hpp"
#include "sim/solver.hpp"

namespace spillway {

std::unique_ptr<Solver> make_solver(const Model& model, Backend backend, const Settings& settings) {
  cpu::require_threads();  // every back end has loops that use them
  std::unique_ptr<Solver> solver;
  switch (backend) {
    case Backend::kGpu:
      solver = std::make_unique<gpu::GpuSolver>(model, settings);
      break;
    case Backend::kVirtual:
      solver = std::make_unique<gpu::GpuSolver>(model, settings,
                                                gpu::make_virtual_gpu(settings.virtual_gpu));
      break;
    case Backend::kCpu:
      solver = std::make_unique<cpu::CpuSolver>(model);
      break;
    case Backend::kReference:
      solver = std::make_unique<reference::ReferenceSolver>(model);
      break;
  }
  solver->load(initial_state(model));
  return solver;
}

Backend default_backend() { return gpu::find_device().device ? Backend::kGpu : Backend::kCpu; }

}  // namespace spillway
