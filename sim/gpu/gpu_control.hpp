// What a solver on a GPU can do besides what every Solver can: change its settings while it keeps
// its state, and show its launches. Solver::gpu_control() returns it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/assert.hpp"
#include "device/runtime/launcher.hpp"
#include "device/virtual/backend/kernel_counts.hpp"
#include "sim/gpu/plan.hpp"
#include "sim/gpu/timeline.hpp"
#include "sim/solver.hpp"

namespace spillway::gpu {

// The arrays that the kernels work on, with an element for each fluid particle. Sorting changes
// their order, and `ids` tells which particle is where.
struct ParticleArrays {
  void* positions;   // four floats: x, y and z from the tank's centre, and density - rest density
  void* velocities;  // four floats: x, y and z, and pressure / density^2
  void* ids;         // an int
  std::shared_ptr<const void> owner;  // the memory lives as long as this, even without the solver
};

class GpuControl : public Solver {
 public:
  using Solver::Solver;

  [[nodiscard]] GpuControl* gpu_control() final { return this; }
  [[nodiscard]] const GpuControl* gpu_control() const final { return this; }

  // The plan that configure() would follow. Throws Error if the settings cannot be used.
  [[nodiscard]] virtual Plan plan_for(const Settings& settings) const = 0;
  // Keeps the state. Waits for the compiler, unless request_program() has already finished with the
  // plan's variant. If it throws Error, the old settings stay in force.
  virtual void configure(const Settings& settings) = 0;

  [[nodiscard]] virtual const Card& card() const = 0;
  [[nodiscard]] virtual const Plan& plan() const = 0;
  [[nodiscard]] virtual const Module& module() const = 0;
  [[nodiscard]] virtual std::int64_t list_builds() const = 0;
  // They stay current until configure() moves the particles to or from zero-copy memory.
  [[nodiscard]] virtual ParticleArrays particle_arrays() const = 0;
  // What the virtual GPU has counted since the last call. A card counts nothing.
  [[nodiscard]] virtual std::vector<vgpu::KernelCounts> take_counts() { return {}; }

  // Writes the picture into device memory of one float4 per fluid particle. Paint::kSm waits for
  // the compiler, unless the plan's variant with timers is ready.
  virtual void paint_into(void* picture, Paint paint) = 0;

  // Takes three steps, and returns a timeline for each launch of the last one. That step also
  // builds the lists, if there are any. Waits for the compiler. Throws Error.
  [[nodiscard]] virtual std::vector<Timeline> record_timelines() = 0;
};

// For a solver that is known to run on a GPU.
inline GpuControl& control_of(Solver& solver) {
  SPILLWAY_ASSERT(solver.gpu_control() != nullptr);
  return *solver.gpu_control();
}

}  // namespace spillway::gpu
